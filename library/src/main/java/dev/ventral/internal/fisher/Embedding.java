package dev.ventral.internal.fisher;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.FisherVector;
import dev.ventral.engine.op.MatMul;
import dev.ventral.internal.layer.Patches;
import dev.ventral.internal.linalg.Lapack;
import dev.ventral.internal.linalg.Matrix;
import dev.ventral.internal.sparse.Workspace;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;

/**
 * Turns sampled descriptors into the points that a mixture models: the leading principal components
 * of their square roots, and then their place in the map.
 *
 * <p>A sample is a row of the descriptor's signed roots, the two coordinates of its place, and a 1.
 * So one product of the rows with themselves gives their count, their sums and their covariance.
 */
final class Embedding {
  /** The columns of a sample after the descriptor's. */
  private static final int EXTRA = 3;

  /** Samples that are all alike have no variance to scale by. */
  private static final double LEAST_VARIANCE = 1e-6;

  private final Array axes;
  private final double span;
  private final double[] variances;

  /** Fits the axes, given the {@link #scatter} of some samples. */
  Embedding(Array scatter, int dimensions, double span) {
    int channels = scatter.shape().columns() - EXTRA;
    Matrix covariance = Matrix.zeros(channels, channels);
    Arrays.setAll(covariance.data(), at -> covariance(scatter, at / channels, at % channels));
    Lapack.Eigen eigen = Lapack.symmetricEigen(covariance);
    double total = Math.max(Arrays.stream(eigen.values(), 0, dimensions).sum(), LEAST_VARIANCE);
    double[] scaled =
        Arrays.stream(eigen.vectors().data(), 0, dimensions * channels)
            .map(value -> value / Math.sqrt(total))
            .toArray();
    this.axes = new Matrix(dimensions, channels, scaled).toArray();
    this.span = span;
    this.variances = new double[dimensions + 2];
    for (int i = 0; i < dimensions; i++) {
      variances[i] = eigen.values()[i] / total;
    }
    for (int i = 0; i < 2; i++) {
      variances[dimensions + i] = span * span * covariance(scatter, channels + i, channels + i);
    }
  }

  /** Returns the samples of some descriptors. */
  static Array samples(List<Patches.Patch> descriptors) {
    int channels = descriptors.get(0).values().shape().columns();
    Array samples = Array.zeros(Shape.of(descriptors.size(), channels + EXTRA));
    for (int row = 0; row < descriptors.size(); row++) {
      Patches.Patch descriptor = descriptors.get(row);
      Shape map = descriptor.maps().get(descriptor.part());
      setSample(
          samples, row, descriptor.values().data(), descriptor.row(), descriptor.column(), map);
    }
    return samples;
  }

  /** Returns a sample for each position of a map. */
  static Array samples(Array map) {
    Shape shape = map.shape();
    Array samples = Array.zeros(shape.withColumns(shape.columns() + EXTRA));
    for (int at = 0; at < shape.rows(); at++) {
      setSample(samples, at, map.row(at), at / shape.extent(1), at % shape.extent(1), shape);
    }
    return samples;
  }

  private static void setSample(
      Array samples, int index, float[] descriptor, int row, int column, Shape map) {
    float[] values = samples.data();
    int at = index * samples.shape().columns();
    for (float value : descriptor) {
      values[at++] = Math.copySign((float) Math.sqrt(Math.abs(value)), value);
    }
    values[at] = (float) FisherVector.place(row, map.extent(0));
    values[at + 1] = (float) FisherVector.place(column, map.extent(1));
    values[at + 2] = 1;
  }

  /** Returns the sum of the outer products of samples, which come in one or more pieces. */
  static Array scatter(Engine engine, Iterator<? extends HostArray> samples) {
    try (Scope scope = engine.newScope()) {
      Tensor sum = null;
      while (samples.hasNext()) {
        try (Tensor piece = scope.upload(samples.next())) {
          sum =
              Workspace.accumulate(
                  scope, sum, scope.apply(MatMul.COLUMNS_BY_COLUMNS.exactly(), piece, piece));
        }
      }
      return Objects.requireNonNull(sum).read(0);
    }
  }

  /** Returns {@code [dimensions, channels]}, scaled so that the components' variances sum to 1. */
  Array axes() {
    return axes;
  }

  /** Returns the variance of the samples' points along each coordinate. */
  double[] variances() {
    return variances;
  }

  /** Returns the rows whose inner products with a sample are its point. */
  Array projection() {
    return projection(axes, span);
  }

  /** Returns the same, given the axes and the span of the places. */
  static Array projection(Array axes, double span) {
    int dimensions = axes.shape().rows();
    int channels = axes.shape().columns();
    int length = channels + EXTRA;
    Array projection = Array.zeros(Shape.of(dimensions + 2, length));
    for (int axis = 0; axis < dimensions; axis++) {
      System.arraycopy(axes.data(), axis * channels, projection.data(), axis * length, channels);
    }
    for (int i = 0; i < 2; i++) {
      projection.data()[(dimensions + i) * length + channels + i] = (float) span;
    }
    return projection;
  }

  private static double covariance(Array scatter, int i, int j) {
    int ones = scatter.shape().columns() - 1;
    double count = scatter.get(ones, ones);
    return scatter.get(i, j) / count - scatter.get(ones, i) / count * scatter.get(ones, j) / count;
  }
}
