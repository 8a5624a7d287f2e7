package dev.ventral.internal.fusion;

import dev.ventral.engine.Array;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.MatMul;
import dev.ventral.engine.op.Reduce;
import dev.ventral.engine.op.Reduction;
import dev.ventral.internal.io.HeapBudget;
import dev.ventral.internal.linalg.Lapack;
import dev.ventral.internal.linalg.Matrix;
import dev.ventral.internal.sparse.Draw;
import dev.ventral.internal.sparse.Workspace;
import dev.ventral.layer.Rows;
import dev.ventral.layer.Training;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.random.RandomGenerator;

/**
 * Principal components by randomised subspace iteration (Halko, Martinsson and Tropp 2011).
 *
 * <p>Features are far longer than images are many, so the subspace Q lives among the images: it is
 * multiplied by XXᵀ on the engine, a block of centred columns at a time, and orthonormalised on the
 * host in float64. With Q XXᵀ Qᵀ = UΛUᵀ, the components are Λ^(−½) Uᵀ Q X.
 */
final class RandomizedPca {
  private static final int MOST_IMAGES = 32_768;
  private static final int OVERSAMPLING = 16;
  private static final int POWER_STEPS = 2;
  private static final int BLOCK_VALUES = 1 << 23;

  /**
   * A direction with a smaller share of the largest variance is float32 noise, and becomes zero.
   */
  static final double SMALLEST_VARIANCE = 1e-6;

  private final Training training;
  private final int dimensions;
  private final int[] images;
  private final Rows rows;
  private int passes;

  RandomizedPca(Training training, int dimensions) {
    this.training = training;
    this.dimensions = dimensions;
    this.rows = training.rows();
    if (dimensions > rows.length()) {
      throw new IllegalArgumentException(
          "%d features cannot be shortened to %d; ask for fewer dimensions"
              .formatted(rows.length(), dimensions));
    }
    this.images =
        Arrays.stream(Draw.distinct(MOST_IMAGES, rows.count(), training.random(0)))
            .sorted()
            .toArray();
    HeapBudget.require(
        8L * dimensions * (rows.length() + 4L * images.length),
        "%d principal components of %d features".formatted(dimensions, rows.length()));
  }

  Map<String, Array> fit() {
    Matrix basis = Matrix.zeros(Math.min(images.length, dimensions + OVERSAMPLING), images.length);
    RandomGenerator random = training.random(1);
    Arrays.setAll(basis.data(), i -> random.nextGaussian());
    for (int step = 0; step < POWER_STEPS; step++) {
      Matrix image = timesGram(basis);
      basis =
          whitened(
              Lapack.gramOfRows(image), image, image.rows(), SMALLEST_VARIANCE * SMALLEST_VARIANCE);
    }
    Matrix projected = Lapack.multiply(timesGram(basis), MatMul.ROWS_BY_ROWS, basis);
    return components(whitened(projected, basis, dimensions, SMALLEST_VARIANCE).toArray());
  }

  /** Returns the first rows of Λ^(−½) Uᵀ basis, where UΛUᵀ is the given symmetric matrix. */
  private static Matrix whitened(Matrix symmetric, Matrix basis, int count, double smallest) {
    Lapack.Eigen eigen = Lapack.symmetricEigen(symmetric);
    double[] values = eigen.values();
    Matrix mixing = Matrix.zeros(count, values.length);
    Arrays.setAll(
        mixing.data(),
        i -> {
          double value = values[i / values.length];
          return value > smallest * values[0] ? eigen.vectors().data()[i] / Math.sqrt(value) : 0;
        });
    return Lapack.multiply(mixing, MatMul.PLAIN, basis);
  }

  private Matrix timesGram(Matrix basis) {
    try (Scope scope = training.engine().newScope()) {
      Tensor q = scope.upload(basis.toArray());
      Tensor sum = null;
      for (int from = 0; from < rows.length(); from += blockWidth()) {
        try (Workspace work = new Workspace(scope)) {
          Tensor block = work.upload(block(from));
          Tensor x = work.apply(Binary.SUBTRACT, block, mean(work, block));
          sum =
              Workspace.accumulate(
                  scope, sum, scope.apply(MatMul.ROWS_BY_ROWS, work.apply(MatMul.PLAIN, q, x), x));
        }
      }
      training.job().report("learning " + training.layer(), ++passes, POWER_STEPS + 2);
      return Matrix.of(Objects.requireNonNull(sum).read(0));
    }
  }

  private Map<String, Array> components(Array mixing) {
    Array components = Array.zeros(Shape.of(dimensions, rows.length()));
    try (Scope scope = training.engine().newScope()) {
      Tensor weights = scope.upload(mixing);
      Tensor projectedMean = null;
      Tensor energy = null;
      for (int from = 0; from < rows.length(); from += blockWidth()) {
        try (Workspace work = new Workspace(scope)) {
          Tensor block = work.upload(block(from));
          Tensor mean = mean(work, block);
          Tensor centred = work.apply(Binary.SUBTRACT, block, mean);
          Tensor piece = work.apply(MatMul.PLAIN, weights, centred);
          Tensor squares = work.apply(Binary.MULTIPLY, centred, centred);
          energy =
              Workspace.accumulate(
                  scope,
                  energy,
                  scope.apply(new Reduce(Reduction.SUM, Reduce.Axis.COLUMNS), squares));
          projectedMean =
              Workspace.accumulate(
                  scope, projectedMean, scope.apply(MatMul.ROWS_BY_ROWS, mean, piece));
          float[] values = piece.read(0).data();
          int width = values.length / dimensions;
          for (int row = 0; row < dimensions; row++) {
            System.arraycopy(
                values, row * width, components.data(), row * rows.length() + from, width);
          }
        }
      }
      training.job().report("learning " + training.layer(), ++passes, POWER_STEPS + 2);
      Array offsets =
          scope.apply(Binary.MULTIPLY.with(-1), Objects.requireNonNull(projectedMean)).read(0);
      double variance =
          Arrays.stream(Matrix.of(Objects.requireNonNull(energy).read(0)).data()).sum()
              / images.length;
      return Map.of(
          "components",
          components,
          "offsets",
          offsets,
          "variance",
          Array.ofRows(new float[] {(float) variance}));
    }
  }

  private Tensor mean(Workspace work, Tensor block) {
    return work.apply(
        Binary.DIVIDE.with(images.length),
        work.apply(new Reduce(Reduction.SUM, Reduce.Axis.ROWS), block));
  }

  private int blockWidth() {
    return BLOCK_VALUES / images.length;
  }

  private Array block(int from) {
    training.job().checkCancelled();
    int width = Math.min(blockWidth(), rows.length() - from);
    Array block = Array.zeros(Shape.of(images.length, width));
    for (int row = 0; row < images.length; row++) {
      rows.read(images[row], from, width, block.data(), row * width);
    }
    return block;
  }
}
