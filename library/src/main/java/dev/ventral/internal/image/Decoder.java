package dev.ventral.internal.image;

import dev.ventral.internal.io.Failures;
import dev.ventral.internal.io.FileNames;
import dev.ventral.internal.io.HeapBudget;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import org.apache.commons.io.IOUtils;

/** Decodes image files within the size limits, sharing the heap between threads. */
public final class Decoder {
  private static final long MAX_PIXELS = 250_000_000;
  private static final int MAX_SIDE = 1_000_000;

  /** Larger files are mapped, so that their headers are judged before any heap is spent. */
  private static final int MAX_COPIED_BYTES = 1 << 20;

  private Decoder() {}

  /** Decodes a file and applies {@code use}. A failure's message is the reason alone. */
  public static <T> T read(Path file, Function<StoredImage, T> use) throws IOException {
    return read(content(file), FileNames.name(file), use);
  }

  /** Returns whether a file's samples have more than 8 bits, from its header alone. */
  public static boolean isWide(Path file) throws IOException {
    byte[] start;
    try {
      start = Format.start(requireFile(file));
    } catch (IOException e) {
      throw new IOException(Failures.reason(e), e);
    }
    String name = FileNames.name(file);
    return Format.requireReadable(start, name).mayBeWide(start) && isWide(content(file), name);
  }

  /** Returns whether the samples in a file's content have more than 8 bits. */
  public static boolean isWide(ByteBuffer content, String name) throws IOException {
    byte[] start = start(content);
    Format format = Format.requireReadable(start, name);
    if (!format.mayBeWide(start)) {
      return false;
    }
    try (Picture picture = header(format, content)) {
      return picture.isWide();
    }
  }

  private static byte[] start(ByteBuffer content) {
    byte[] start = new byte[Math.min(content.limit(), Format.START_BYTES)];
    content.get(0, start);
    return start;
  }

  private static ByteBuffer content(Path file) throws IOException {
    ByteBuffer content;
    try (FileChannel channel = FileChannel.open(requireFile(file))) {
      long size = channel.size();
      if (size > Integer.MAX_VALUE) {
        throw new IOException("the file is larger than 2 GB, which is the limit");
      }
      if (size > MAX_COPIED_BYTES) {
        content = channel.map(FileChannel.MapMode.READ_ONLY, 0, size);
      } else {
        content = ByteBuffer.allocate((int) size);
        IOUtils.read(channel, content);
        content.flip();
      }
    } catch (ClosedByInterruptException e) {
      throw new CancellationException("reading an image was interrupted");
    } catch (IOException e) {
      throw new IOException(Failures.reason(e), e);
    }
    return content;
  }

  /** Decodes the content of a file and applies {@code use}. */
  public static <T> T read(ByteBuffer content, String name, Function<StoredImage, T> use)
      throws IOException {
    Format format = Format.requireReadable(start(content), name);
    try (Picture picture = header(format, content)) {
      String size = picture.width() + " x " + picture.height();
      if (picture.width() < 1 || picture.height() < 1) {
        throw new IOException("its header gives a size of " + size);
      }
      if ((long) picture.width() * picture.height() > MAX_PIXELS
          || Math.max(picture.width(), picture.height()) > MAX_SIDE) {
        throw new IOException(
            size + " pixels is past the limit of 250 megapixels and 1,000,000 a side; shrink it");
      }
      long bytes = guard(format, picture::bytes);
      if (bytes > HeapBudget.limit()) {
        throw new IOException(HeapBudget.shortage(bytes, "decoding " + size + " pixels"));
      }
      int permits = HeapShare.acquire(bytes);
      try {
        return use.apply(StoredImage.of(decode(format, picture, bytes), picture.orientation()));
      } finally {
        HeapShare.release(permits);
      }
    }
  }

  /** Opening a pipe would wait for ever. */
  public static Path requireFile(Path file) throws IOException {
    if (!Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()) {
      throw new IOException("it is a folder, a pipe or a device, not a file");
    }
    return file;
  }

  private static Picture header(Format format, ByteBuffer content) throws IOException {
    try {
      return guard(format, () -> open(format, content));
    } catch (OutOfMemoryError e) {
      throw new IOException("the " + format + " header is damaged: it asks for a huge table", e);
    }
  }

  private static Planes decode(Format format, Picture picture, long bytes) throws IOException {
    try {
      return guard(format, picture::decode);
    } catch (OutOfMemoryError e) {
      // Not the file's fault: leaving it out would make the result depend on the other threads.
      String what = "decoding %d x %d pixels".formatted(picture.width(), picture.height());
      throw (OutOfMemoryError) new OutOfMemoryError(HeapBudget.shortage(bytes, what)).initCause(e);
    }
  }

  private static Picture open(Format format, ByteBuffer content) throws IOException {
    return switch (format) {
      case JPEG -> JpegPicture.open(content);
      case PNG -> PngPicture.open(content);
      case TIFF -> TiffPicture.open(content);
      case WEBP -> WebpPicture.open(content);
      case PNM -> new PnmPicture(content);
      case GIF -> new GifPicture(content);
      default -> bmp(content);
    };
  }

  /** The JDK's reader believes the header's file size, which some writers leave wrong or zero. */
  private static Picture bmp(ByteBuffer content) throws IOException {
    ByteBuffer head =
        ByteBuffer.allocate(6)
            .order(ByteOrder.LITTLE_ENDIAN)
            .put(content.slice(0, 2))
            .putInt(content.limit());
    return new ReaderPicture(
        ReaderPicture.jdkReader("bmp"),
        Orientation.UPRIGHT,
        head,
        content.slice(6, content.limit() - 6));
  }

  /** Readers meet damage with exceptions of every kind, often wrapped. */
  private static <T> T guard(Format format, Callable<T> step) throws IOException {
    try {
      return step.call();
    } catch (Exception e) {
      Throwable root = e;
      while (root.getCause() != null) {
        root = root.getCause();
      }
      if (root instanceof OutOfMemoryError full) {
        throw full;
      }
      if (root instanceof EOFException) {
        throw new IOException("the " + format + " file is cut short", e);
      }
      String detail = root instanceof IOException ? " (" + Failures.reason(root) + ")" : "";
      throw new IOException(
          "the " + format + " file is damaged, or of a kind that cannot be read" + detail, e);
    }
  }
}
