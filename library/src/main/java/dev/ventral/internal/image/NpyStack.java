package dev.ventral.internal.image;

import dev.ventral.internal.image.Bands.Band;
import dev.ventral.internal.io.NpyHeader;
import dev.ventral.internal.io.NpyType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The images along the first axis of a NumPy array. They are read where they lie in the file. */
public final class NpyStack {
  /** One mapping holds at most 2 GB. Every width of sample divides this, so none is split. */
  private static final int SEGMENT_BYTES = 1 << 30;

  /** An axis this short is taken for channels rather than for a side. */
  private static final int FEW_CHANNELS = 4;

  /** An axis of the array, and the bytes from one element to the next along it. */
  private record Axis(int extent, long stride) {}

  private final ByteBuffer[] segments;
  private final SampleCoding coding;
  private final SampleType type;
  private final double scale;
  private final Axis images;
  private final Axis rows;
  private final Axis columns;
  private final Axis channels;

  private NpyStack(NpyHeader header, ByteBuffer[] segments) throws IOException {
    this.segments = segments;
    NpyType stored = header.type();
    coding = new SampleCoding(kind(stored), stored.bytes());
    type = coding.type();
    scale = stored.kind() == 'b' ? type.nominal().high() : 1;
    List<Axis> axes = axes(header);
    if (axes.size() == 3) {
      axes.add(new Axis(1, 0));
    } else if (axes.get(1).extent <= FEW_CHANNELS && axes.get(3).extent > FEW_CHANNELS) {
      axes.add(axes.remove(1)); // Channels come first, as in PyTorch.
    }
    images = axes.get(0);
    rows = axes.get(1);
    columns = axes.get(2);
    channels = axes.get(3);
    Decoder.requireWithinLimits(columns.extent, rows.extent);
  }

  /** Reads the header of a file. A failure's message is the reason alone. */
  public static NpyStack open(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(Decoder.requireFile(file))) {
      NpyHeader header = NpyHeader.read(Channels.newInputStream(channel));
      requireStack(header.shape());
      long bytes = header.size() * header.type().bytes();
      if (bytes > channel.size() - header.length()) {
        throw new IOException("the .npy file is cut short");
      }
      List<ByteBuffer> segments = new ArrayList<>();
      for (long at = 0; at < bytes; at += SEGMENT_BYTES) {
        long length = Math.min(SEGMENT_BYTES, bytes - at);
        segments.add(
            channel
                .map(FileChannel.MapMode.READ_ONLY, header.length() + at, length)
                .order(header.type().order()));
      }
      return new NpyStack(header, segments.toArray(ByteBuffer[]::new));
    } catch (IllegalArgumentException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  public int count() {
    return images.extent;
  }

  public boolean isWide() {
    return type.isWide();
  }

  /** Returns a view of one image, counted from 0. */
  public StoredImage image(int index) {
    List<Band> bands =
        IntStream.range(0, channels.extent)
            .mapToObj(channel -> band(index * images.stride + channel * channels.stride))
            .toList();
    return StoredImage.of(
        Planes.ofArray(Bands.opaque(columns.extent, rows.extent, type, bands)),
        Orientation.UPRIGHT);
  }

  private Band band(long origin) {
    return (x, y, count, out) -> {
      long at = origin + y * rows.stride + x * columns.stride;
      for (int i = 0; i < count; i++, at += columns.stride) {
        out[i] =
            scale * coding.read(segments[(int) (at / SEGMENT_BYTES)], (int) (at % SEGMENT_BYTES));
      }
    };
  }

  private static void requireStack(List<Long> shape) throws IOException {
    boolean oneColourImage = shape.size() == 3 && shape.get(2) <= FEW_CHANNELS;
    if (shape.size() < 3 || shape.size() > 4 || oneColourImage) {
      throw new IOException(
          ("its shape %s is not that of a stack of images; save count x height x width, with or"
                  + " without channels, and a single image as image[None]")
              .formatted(shape));
    }
    if (shape.stream().anyMatch(extent -> extent < 1 || extent > Integer.MAX_VALUE)) {
      throw new IOException("its shape %s has an empty or endless axis".formatted(shape));
    }
  }

  private static List<Axis> axes(NpyHeader header) {
    List<Long> shape = header.shape();
    Axis[] axes = new Axis[shape.size()];
    long stride = header.type().bytes();
    for (int step = 0; step < axes.length; step++) {
      int axis = header.fortranOrder() ? step : axes.length - 1 - step;
      axes[axis] = new Axis(shape.get(axis).intValue(), stride);
      stride *= shape.get(axis);
    }
    return new ArrayList<>(List.of(axes));
  }

  private static SampleCoding.Kind kind(NpyType type) {
    return switch (type.kind()) {
      case 'f' -> SampleCoding.Kind.FLOAT;
      case 'i' -> SampleCoding.Kind.SIGNED;
      default -> SampleCoding.Kind.UNSIGNED;
    };
  }
}
