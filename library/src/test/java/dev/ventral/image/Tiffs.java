package dev.ventral.image;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/** Writes uncompressed, big-endian TIFF files of any type of sample and any number of pages. */
public final class Tiffs {
  static final int SUBFILE_TYPE = 254;
  static final int PHOTOMETRIC = 262;
  static final int DESCRIPTION = 270;
  static final int EXTRA_SAMPLES = 338;
  static final int NO_DATA = 42_113;

  private Tiffs() {}

  /** A square page, which is gray with black as zero unless a tag says otherwise. */
  public static final class Page {
    private final Map<Integer, Object> tags = new TreeMap<>();
    private final byte[] strip;

    /** Takes a type such as {@code uint12} or {@code float32}, and each band row by row. */
    public Page(String type, double[]... bands) {
      int bits = Integer.parseInt(type.replaceAll("\\D", ""));
      int format = type.startsWith("f") ? 3 : type.startsWith("i") ? 2 : 1;
      int side = (int) Math.sqrt(bands[0].length);
      strip = new byte[bands.length * bands[0].length * bits / Byte.SIZE];
      for (int sample = 0; sample < bands.length * bands[0].length; sample++) {
        double value = bands[sample % bands.length][sample / bands.length];
        long word =
            format < 3
                ? Math.round(value)
                : bits == Float.SIZE
                    ? Float.floatToIntBits((float) value)
                    : Double.doubleToLongBits(value);
        for (int bit = 0; bit < bits; bit++) {
          int at = sample * bits + bit;
          strip[at / 8] |= (byte) ((word >>> (bits - 1 - bit) & 1) << (7 - at % 8));
        }
      }
      tags.putAll(Map.of(256, side, 257, side, 258, bits, 259, 1, PHOTOMETRIC, 1));
      tags.putAll(Map.of(273, 0, 277, bands.length, 279, strip.length, 339, format));
    }

    /** Sets a tag to a number, or to a text of at least four characters. */
    Page with(int tag, Object value) {
      tags.put(tag, value);
      return this;
    }
  }

  public static byte[] file(Page... pages) {
    int room = Arrays.stream(pages).mapToInt(page -> page.strip.length + 2000).sum();
    ByteBuffer file = ByteBuffer.allocate(room).putInt(0x4d4d002a).putInt(0);
    int link = 4;
    for (Page page : pages) {
      Map<Integer, Integer> textAt = new TreeMap<>();
      page.tags.forEach(
          (tag, value) -> {
            if (value instanceof String text) {
              textAt.put(tag, file.position());
              file.put(text.getBytes(StandardCharsets.US_ASCII)).put((byte) 0);
            }
          });
      page.with(273, file.position());
      file.put(page.strip).putInt(link, file.position()).putShort((short) page.tags.size());
      page.tags.forEach(
          (tag, value) -> {
            file.putShort(tag.shortValue());
            if (value instanceof String text) {
              file.putShort((short) 2).putInt(text.length() + 1).putInt(textAt.get(tag));
            } else if ((int) value < 1 << Short.SIZE) {
              file.putShort((short) 3).putInt(1).putInt((int) value << Short.SIZE);
            } else {
              file.putShort((short) 4).putInt(1).putInt((int) value);
            }
          });
      link = file.position();
      file.putInt(0);
    }
    return Arrays.copyOf(file.array(), file.position());
  }

  public static ImageSource image(String name, Page... pages) {
    return ImageSource.of(name, file(pages));
  }
}
