package dev.ventral.internal.cpu.hmax;

import dev.ventral.internal.cpu.core.Rows;

/**
 * Gradients in polar form, in plain Java, which {@link VectorPolar} overrides. Thread-safe.
 *
 * <p>Angles run from 0 to 8, one for each octant. Within an octant, the angle less π/8 has a
 * tangent of at most 0.42, where a short series is as exact as a float and much faster than {@link
 * Math#atan2}.
 */
class PlainPolar {
  static final float TAN_PI_OVER_8 = (float) Math.tan(Math.PI / 8);

  // The Taylor series of the arctangent, in octants.
  static final float C1 = (float) (4 / Math.PI);
  static final float C3 = -C1 / 3;
  static final float C5 = C1 / 5;
  static final float C7 = -C1 / 7;
  static final float C9 = C1 / 9;
  static final float C11 = -C1 / 11;
  static final float C13 = C1 / 13;

  /** Keeps a gradient of zero from giving 0 / 0. */
  static final float TINY = 1e-30f;

  /**
   * Takes central differences along the first row of an image that has a border. It may go on to
   * the end of a vector, so the image and both results must have room for that.
   */
  void gradients(Rows image, int width, float[] magnitudes, float[] angles) {
    float[] pixels = image.data();
    for (int x = 0; x < width; x++) {
      int at = image.at() + x;
      float dx = pixels[at + 1] - pixels[at - 1];
      float dy = pixels[at + image.stride()] - pixels[at - image.stride()];
      magnitudes[x] = (float) Math.sqrt(dx * dx + dy * dy) / 2;
      angles[x] = angle(dy, dx);
    }
  }

  private static float angle(float y, float x) {
    float small = Math.min(Math.abs(x), Math.abs(y));
    float large = Math.max(Math.abs(x), Math.abs(y)) + TINY;
    float t = (small - TAN_PI_OVER_8 * large) / (large + TAN_PI_OVER_8 * small);
    float s = t * t;
    float series = C1 + s * (C3 + s * (C5 + s * (C7 + s * (C9 + s * (C11 + s * C13)))));
    float octant = Math.abs(0.5f + t * series);
    float quadrant = Math.abs(x) < Math.abs(y) ? 2 - octant : octant;
    float upper = x < 0 ? 4 - quadrant : quadrant;
    return y < 0 ? 8 - upper : upper;
  }
}
