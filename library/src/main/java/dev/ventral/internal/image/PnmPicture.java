package dev.ventral.internal.image;

import dev.ventral.internal.image.Bands.Band;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** A PBM, PGM or PPM file, binary or ASCII, of any maximum value. */
final class PnmPicture implements Picture {
  private final ByteBuffer file;
  private final boolean ascii;
  private final boolean bitmap;
  private final int channels;
  private final int width;
  private final int height;
  private final int maximum;

  PnmPicture(ByteBuffer content) throws IOException {
    file = content.duplicate().position(2);
    int kind = file.get(1) - '1';
    ascii = kind < 3;
    bitmap = kind % 3 == 0;
    channels = kind % 3 == 2 ? 3 : 1;
    width = number();
    height = number();
    maximum = bitmap ? 1 : number();
    if (maximum < 1 || maximum > Character.MAX_VALUE) {
      throw new IOException("its maximum value is " + maximum);
    }
  }

  @Override
  public int width() {
    return width;
  }

  @Override
  public int height() {
    return height;
  }

  @Override
  public long bytes() {
    return ascii ? samples() * Character.BYTES : 0; // Binary samples are read where they lie.
  }

  @Override
  public Orientation orientation() {
    return Orientation.UPRIGHT;
  }

  @Override
  public boolean isWide() {
    return maximum > 255;
  }

  @Override
  public void requireWhole() throws EOFException {
    if (ascii && samples() > file.remaining()) {
      throw new EOFException();
    }
  }

  @Override
  public Planes decode() throws IOException {
    if (ascii) {
      char[] values = new char[(int) samples()];
      for (int i = 0; i < values.length; i++) {
        values[i] = (char) (bitmap ? 1 - (firstDigit() & 1) : Math.min(number(), maximum));
      }
      return view(sample -> values[sample]);
    }
    int rowBytes = bitmap ? (width + 7) / 8 : width * channels * (maximum > 255 ? 2 : 1);
    long length = (long) rowBytes * height;
    // One space ends the header. Where Windows made that CR LF, exactly one byte is to spare.
    boolean crlf = file.remaining() == length + 2 && file.getChar(file.position()) == 0x0d0a;
    ByteBuffer data = ReaderPicture.part(file, file.position() + (crlf ? 2 : 1), length);
    if (bitmap) {
      return view(i -> ~data.get(i / width * rowBytes + i % width / 8) >> (7 - i % width % 8) & 1);
    }
    return view(maximum > 255 ? i -> data.getChar(2 * i) : i -> data.get(i) & 0xff);
  }

  private long samples() {
    return (long) width * height * channels;
  }

  private Planes view(IntUnaryOperator sample) {
    if (!isWide()) {
      return Planes.of(pixels(sample));
    }
    String name = "uint" + (Integer.SIZE - Integer.numberOfLeadingZeros(maximum));
    SampleType type = new SampleType(name, new ValueRange(0, maximum));
    List<Band> bands = IntStream.range(0, channels).mapToObj(c -> band(sample, c)).toList();
    return new Planes.Single(pixels(sample), Bands.opaque(width, height, type, bands));
  }

  private Band band(IntUnaryOperator sample, int channel) {
    return (x, y, count, out) -> {
      for (int i = 0; i < count; i++) {
        out[i] = sample.applyAsInt((y * width + x + i) * channels + channel);
      }
    };
  }

  private Pixels pixels(IntUnaryOperator sample) {
    float scale = maximum;
    return new Pixels(
        width,
        height,
        channels,
        (x, y, count, out) -> {
          int start = (y * width + x) * channels;
          for (int i = 0; i < count * channels; i++) {
            out[i] = Math.min(1, sample.applyAsInt(start + i) / scale);
          }
        });
  }

  private int number() throws IOException {
    long value = firstDigit();
    while (file.hasRemaining() && Character.isDigit(file.get(file.position()))) {
      value = Math.min(Integer.MAX_VALUE, 10 * value + file.get() - '0');
    }
    return (int) value;
  }

  private int firstDigit() throws IOException {
    boolean inComment = false;
    while (file.hasRemaining()) {
      byte next = file.get();
      inComment = next == '#' || (inComment && next != '\n' && next != '\r');
      if (!inComment && Character.isDigit(next)) {
        return next - '0';
      }
      if (!inComment && !Character.isWhitespace(next)) {
        throw new IOException("it has other text where a number should be");
      }
    }
    throw new EOFException();
  }
}
