package dev.ventral.internal.image;

import dev.ventral.internal.image.Bands.Band;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Makes images of arrays whose values have not been scaled. */
public final class ArrayImages {
  private static final Pattern INTEGER = Pattern.compile("(u?)int(8|16|32|64)");
  private static final Pattern FLOAT = Pattern.compile("float(16|32|64)");

  private ArrayImages() {}

  /**
   * Returns a view of interleaved values.
   *
   * @param type NumPy's name for the type that they were stored in
   */
  public static StoredImage of(int width, int height, int channels, float[] values, String type) {
    // Eight-bit samples always run from 0 to 255.
    double scale = type.equals("bool") ? 255 : 1;
    double shift = type.equals("int8") ? 128 : 0;
    List<Band> bands =
        IntStream.range(0, channels)
            .<Band>mapToObj(
                channel ->
                    (x, y, count, out) -> {
                      int start = (y * width + x) * channels + channel;
                      for (int i = 0; i < count; i++) {
                        out[i] = values[start + i * channels] * scale + shift;
                      }
                    })
            .toList();
    Bands stored = Bands.opaque(width, height, sampleType(type), bands);
    return StoredImage.of(Planes.ofArray(stored), Orientation.UPRIGHT);
  }

  private static SampleType sampleType(String name) {
    Matcher integer = INTEGER.matcher(name);
    if (integer.matches()) {
      int bits = Integer.parseInt(integer.group(2));
      return integer.group(1).isEmpty() ? SampleType.signed(bits) : SampleType.unsigned(bits);
    }
    if (FLOAT.matcher(name).matches()) {
      return SampleType.FLOAT;
    }
    if (name.equals("bool")) {
      return SampleType.EIGHT_BIT;
    }
    throw new IllegalArgumentException(
        "pixels cannot be of type '%s'; give a name such as bool, uint8, int16 or float32"
            .formatted(name));
  }
}
