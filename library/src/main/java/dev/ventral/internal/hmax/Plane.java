package dev.ventral.internal.hmax;

import dev.ventral.engine.Array;
import dev.ventral.image.Image;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A gray image on the host. Beyond its edges it repeats them. */
final class Plane {
  private final int height;
  private final int width;
  private final float[] pixels;

  private Plane(int height, int width, float[] pixels) {
    this.height = height;
    this.width = width;
    this.pixels = pixels;
  }

  /** Takes a gray or RGB image. */
  static Plane of(Array image) {
    int height = image.shape().extent(0);
    int width = image.shape().extent(1);
    Array gray = image.shape().columns() == 1 ? image : Image.of(image).pixels(height, width, 1);
    return new Plane(height, width, gray.data());
  }

  int height() {
    return height;
  }

  int width() {
    return width;
  }

  /** Returns a pixel inside the image. */
  float at(int x, int y) {
    return pixels[y * width + x];
  }

  /** Interpolates bilinearly. */
  double sample(double x, double y) {
    double across = Math.max(0, Math.min(x, width - 1));
    double down = Math.max(0, Math.min(y, height - 1));
    int left = Math.min((int) across, width - 2);
    int top = Math.min((int) down, height - 2);
    double above = at(left, top) + (across - left) * (at(left + 1, top) - at(left, top));
    double below =
        at(left, top + 1) + (across - left) * (at(left + 1, top + 1) - at(left, top + 1));
    return above + (down - top) * (below - above);
  }

  /** Smooths with a Gaussian that is cut at three deviations. */
  Plane blurred(double deviation) {
    int radius = (int) Math.ceil(3 * deviation);
    double[] bell =
        IntStream.rangeClosed(-radius, radius)
            .mapToDouble(x -> Math.exp(-0.5 * Math.pow(x / deviation, 2)))
            .toArray();
    double sum = Arrays.stream(bell).sum();
    double[] taps = Arrays.stream(bell).map(tap -> tap / sum).toArray();
    return blurredDownAndTransposed(taps).blurredDownAndTransposed(taps);
  }

  /** Keeps every second pixel of every second row. */
  Plane halved() {
    Plane half = new Plane(height / 2, width / 2, new float[(height / 2) * (width / 2)]);
    for (int y = 0; y < half.height; y++) {
      for (int x = 0; x < half.width; x++) {
        half.pixels[y * half.width + x] = at(2 * x, 2 * y);
      }
    }
    return half;
  }

  /** Returns σ⁴ times the determinant of the Hessian, and 0 along the edges. */
  Plane hessianResponse(double deviation) {
    float[] response = new float[pixels.length];
    double norm = Math.pow(deviation, 4);
    for (int y = 1; y < height - 1; y++) {
      for (int x = 1; x < width - 1; x++) {
        double xy = dxy(x, y);
        response[y * width + x] = (float) (norm * (dxx(x, y) * dyy(x, y) - xy * xy));
      }
    }
    return new Plane(height, width, response);
  }

  double dx(int x, int y) {
    return (at(x + 1, y) - at(x - 1, y)) / 2;
  }

  double dy(int x, int y) {
    return (at(x, y + 1) - at(x, y - 1)) / 2;
  }

  double dxx(int x, int y) {
    return at(x - 1, y) - 2 * at(x, y) + at(x + 1, y);
  }

  double dyy(int x, int y) {
    return at(x, y - 1) - 2 * at(x, y) + at(x, y + 1);
  }

  double dxy(int x, int y) {
    return (dx(x, y + 1) - dx(x, y - 1)) / 2;
  }

  private Plane blurredDownAndTransposed(double[] taps) {
    float[] transposed = new float[pixels.length];
    float[] row = new float[width];
    for (int y = 0; y < height; y++) {
      Arrays.fill(row, 0);
      for (int tap = 0; tap < taps.length; tap++) {
        int start = width * Math.max(0, Math.min(y + tap - taps.length / 2, height - 1));
        float weight = (float) taps[tap];
        for (int x = 0; x < width; x++) {
          row[x] += weight * pixels[start + x];
        }
      }
      for (int x = 0; x < width; x++) {
        transposed[x * height + y] = row[x];
      }
    }
    return new Plane(width, height, transposed);
  }
}
