package dev.ventral.internal.fusion;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.internal.linalg.Standardiser;
import java.util.SplittableRandom;

/** Features that share a hidden cause. */
public final class Latent {
  private Latent() {}

  /** Returns skewed, noisy mixtures of three hidden values, which depend on the row alone. */
  public static Array feature(int rows, int columns, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Array feature = Array.zeros(Shape.of(rows, columns));
    for (int column = 0; column < columns; column++) {
      double weight = random.nextDouble(-1, 1);
      for (int row = 0; row < rows; row++) {
        feature.data()[row * columns + column] =
            (float)
                Math.exp(weight * Math.sin(row * (1.3 + column % 3)) + 0.6 * random.nextGaussian());
      }
    }
    return feature;
  }

  static Array standardised(int rows, int columns, long seed) {
    Array feature = feature(rows, columns, seed);
    return Standardiser.fit(rows, feature::row).apply(feature, 0);
  }
}
