package dev.ventral.internal.image;

import java.awt.color.ColorSpace;
import java.awt.image.DataBuffer;
import java.awt.image.DataBufferByte;
import java.awt.image.Raster;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageTypeSpecifier;
import org.jspecify.annotations.Nullable;

/**
 * A JPEG file, decoded by the JDK's native library.
 *
 * <p>The reader is shown only the segments that decoding needs. A colour profile would cost more
 * than the pixels of a small photograph, and broken metadata would make it refuse a sound picture.
 */
final class JpegPicture extends ReaderPicture {
  private static final int START_OF_SCAN = 0xda;
  private static final int JFIF = 0xe0;
  private static final int EXIF = 0xe1;
  private static final int ADOBE = 0xee;
  private static final int ADOBE_TRANSFORM = 11;
  private static final int YCCK = 2;

  /** In the reader's own sample order, which spares it a shuffle of every row. */
  private static final ImageTypeSpecifier RGB =
      ImageTypeSpecifier.createInterleaved(
          ColorSpace.getInstance(ColorSpace.CS_sRGB),
          new int[] {0, 1, 2},
          DataBuffer.TYPE_BYTE,
          false,
          false);

  private final Segments segments;

  private JpegPicture(Segments segments) throws IOException {
    super(
        jdkReader("jpeg"),
        0,
        Objects.requireNonNullElse(segments.orientation, Orientation.UPRIGHT),
        segments.kept.toArray(ByteBuffer[]::new));
    this.segments = segments;
  }

  static Picture open(ByteBuffer file) throws IOException {
    return new JpegPicture(new Segments(file));
  }

  @Override
  public long bytes() {
    return (long) width() * height() * segments.components;
  }

  /** Every block of 8 x 8 pixels takes at least one bit. */
  @Override
  public void requireWhole() throws EOFException {
    if ((long) width() * height() / (64 * Byte.SIZE) > stream.length()) {
      throw new EOFException();
    }
  }

  @Override
  public Planes decode() throws IOException {
    List<String> warnings = new ArrayList<>();
    reader.addIIOReadWarningListener((source, warning) -> warnings.add(warning));
    Pixels pixels;
    if (segments.components == 4) {
      pixels = fromInks(reader.readRaster(0, null));
    } else {
      ImageReadParam param = reader.getDefaultReadParam();
      if (segments.components == 3) {
        param.setDestination(RGB.createBufferedImage(width(), height()));
      }
      pixels = Rasters.pixels(reader.read(0, param));
    }
    // The library fills what is missing with gray and only warns, and only of its first complaint.
    boolean ranOut = warnings.stream().anyMatch(warning -> warning.contains("Missing EOI"));
    if (ranOut && (segments.progressive || warnings.size() > 1)) {
      throw new EOFException();
    }
    for (String warning : warnings) {
      if (warning.startsWith("Corrupt JPEG data") && !warning.contains("extraneous")) {
        throw new IOException(warning);
      }
    }
    return Planes.of(pixels);
  }

  /** Converts in place, naively. Photoshop stores inks inverted, and other writers follow it. */
  private Pixels fromInks(Raster raster) {
    byte[] samples = ((DataBufferByte) raster.getDataBuffer()).getData();
    for (int pixel = 0; pixel < samples.length / 4; pixel++) {
      float red = samples[4 * pixel] & 0xff;
      float green = samples[4 * pixel + 1] & 0xff;
      float blue = samples[4 * pixel + 2] & 0xff;
      int light = samples[4 * pixel + 3] & 0xff;
      if (segments.transform == YCCK) {
        float rest = 255 - red;
        float cb = green - 128;
        float cr = blue - 128;
        red = rest - 1.402f * cr;
        green = rest + 0.344136f * cb + 0.714136f * cr;
        blue = rest - 1.772f * cb;
      }
      samples[3 * pixel] = darken(red, light);
      samples[3 * pixel + 1] = darken(green, light);
      samples[3 * pixel + 2] = darken(blue, light);
    }
    return Pixels.of(width(), height(), 3, samples);
  }

  private static byte darken(float level, int light) {
    return (byte) Math.round(Resampler.clip(level / 255) * light);
  }

  /** What the segments before the first scan say. */
  private static final class Segments {
    final List<ByteBuffer> kept = new ArrayList<>();
    @Nullable Orientation orientation;
    int components;
    int transform;
    boolean progressive;

    Segments(ByteBuffer file) throws IOException {
      kept.add(part(file, 0, 2));
      for (int at = 2; ; ) {
        ByteBuffer head = part(file, at, 4);
        int marker = head.get(1) & 0xff;
        if (head.get(0) != (byte) 0xff || marker == 0xff || marker < 0xc0) {
          at++; // Padding between segments is common, and harmless.
        } else if (marker == START_OF_SCAN) {
          kept.add(part(file, at, file.limit() - at));
          return;
        } else {
          ByteBuffer segment = part(file, at, 2 + head.getChar(2));
          note(marker, part(segment, 4, segment.limit() - 4));
          if (marker <= JFIF || marker == ADOBE) {
            kept.add(segment);
          }
          at += segment.limit();
        }
      }
    }

    private void note(int marker, ByteBuffer body) throws IOException {
      if (marker == EXIF && orientation == null && Exif.hasPreamble(body)) {
        orientation = Exif.orientation(body);
      } else if (marker == ADOBE && body.limit() > ADOBE_TRANSFORM) {
        transform = body.get(ADOBE_TRANSFORM);
      } else if (marker < 0xd0 && marker != 0xc4 && marker != 0xcc) { // The start of a frame.
        if (body.get(0) != Byte.SIZE || marker % 4 == 3) {
          throw new IOException("it is 12-bit or lossless; convert it to PNG");
        }
        components = body.get(5);
        progressive = marker % 4 == 2;
      }
    }
  }
}
