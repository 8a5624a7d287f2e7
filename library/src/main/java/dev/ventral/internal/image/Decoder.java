package dev.ventral.internal.image;

import dev.ventral.engine.EngineException;
import dev.ventral.internal.io.Failures;
import dev.ventral.internal.io.FileNames;
import dev.ventral.internal.io.HeapBudget;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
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

  private static final long HEADER_BYTES = 16 << 20;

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
    } catch (ClosedByInterruptException e) {
      throw new CancellationException("reading an image was interrupted");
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

  /** Returns the bytes of a file. A failure's message is the reason alone. */
  public static ByteBuffer content(Path file) throws IOException {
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
      requireWithinLimits(picture.width(), picture.height());
      long bytes =
          guard(
              format,
              () -> {
                picture.requireWhole();
                return picture.bytes();
              });
      // An error, not a reason to skip: otherwise results would depend on the heap.
      String what =
          "decoding the " + picture.width() + " x " + picture.height() + " pixels of " + name;
      HeapBudget.require(bytes, what);
      int permits = HeapShare.acquire(bytes);
      try {
        Planes planes = decode(format, picture, bytes, what);
        return use.apply(StoredImage.of(planes, picture.orientation()));
      } finally {
        HeapShare.release(permits);
      }
    }
  }

  static void requireWithinLimits(int width, int height) throws IOException {
    if (width < 1 || height < 1) {
      throw new IOException("its header gives a size of " + width + " x " + height);
    }
    if ((long) width * height > MAX_PIXELS || Math.max(width, height) > MAX_SIDE) {
      throw new IOException(
          width
              + " x "
              + height
              + " pixels is past the limit of 250 megapixels and 1,000,000 a side; shrink it");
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
      // A sound header needs little more than its own length, so with that much free it is at
      // fault.
      long needed = HEADER_BYTES + content.limit();
      Runtime heap = Runtime.getRuntime();
      if (heap.maxMemory() - heap.totalMemory() + heap.freeMemory() < needed) {
        throw outOfMemory(needed, "reading a " + format + " header", e);
      }
      throw new IOException("the " + format + " header is damaged: it asks for a huge table", e);
    }
  }

  private static Planes decode(Format format, Picture picture, long bytes, String what)
      throws IOException {
    try {
      return guard(format, picture::decode);
    } catch (OutOfMemoryError e) {
      throw outOfMemory(bytes, what, e);
    }
  }

  private static RuntimeException outOfMemory(long bytes, String what, OutOfMemoryError cause) {
    RuntimeException failure = new EngineException.OutOfMemory(HeapBudget.shortage(bytes, what));
    failure.initCause(cause);
    return failure;
  }

  private static Picture open(Format format, ByteBuffer content) throws IOException {
    return switch (format) {
      case JPEG -> JpegPicture.open(content);
      case PNG -> PngPicture.open(content);
      case TIFF -> new TiffPicture(content);
      case WEBP -> WebpPicture.open(content);
      case PNM -> new PnmPicture(content);
      case GIF -> new GifPicture(content);
      default -> new BmpPicture(content);
    };
  }

  /** Readers meet damage with exceptions of every kind, often wrapped. */
  static <T> T guard(Format format, Callable<T> step) throws IOException {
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
