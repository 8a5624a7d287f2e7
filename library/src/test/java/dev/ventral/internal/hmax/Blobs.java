package dev.ventral.internal.hmax;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import java.util.SplittableRandom;

/** A picture of light and dark Gaussian blobs, which can be drawn exactly under any linear warp. */
final class Blobs {
  private static final int SPACING = 26;

  private Blobs() {}

  /** Draws the scene so that the pixel p shows the point {@code toScene} · p. */
  static Array picture(int height, int width, Region.Linear toScene) {
    Array pixels = Array.zeros(Shape.of(height, width, 1));
    for (int y = 0; y < height; y++) {
      for (int x = 0; x < width; x++) {
        pixels.data()[y * width + x] =
            (float) scene(toScene.xx() * x + toScene.xy() * y, toScene.yx() * x + toScene.yy() * y);
      }
    }
    return pixels;
  }

  /** Tells a region on a blob from one in the gaps, where no peak is well defined. */
  static boolean isBlob(Region region) {
    return Math.hypot(region.x() % SPACING - SPACING / 2.0, region.y() % SPACING - SPACING / 2.0)
        < 3;
  }

  /** Each square of the plane holds one blob, of its own size, stretch and sign. */
  private static double scene(double x, double y) {
    int column = (int) Math.floor(x / SPACING);
    int row = (int) Math.floor(y / SPACING);
    SplittableRandom random = new SplittableRandom(1000L * row + column);
    double u = (x - (column + 0.5) * SPACING) / random.nextDouble(2.6, 4);
    double v = (y - (row + 0.5) * SPACING) / random.nextDouble(2.6, 4);
    return 0.5 + (random.nextBoolean() ? 0.45 : -0.45) * Math.exp(-(u * u + v * v) / 2);
  }
}
