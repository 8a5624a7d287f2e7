package dev.ventral.internal.fisher;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.Concat;
import dev.ventral.engine.op.Correlate;
import dev.ventral.engine.op.MatMul;
import dev.ventral.engine.op.Reduce;
import dev.ventral.engine.op.Reduction;
import dev.ventral.engine.op.Unary;
import dev.ventral.internal.layer.Patches;
import dev.ventral.internal.linalg.Lapack;
import dev.ventral.internal.linalg.Matrix;
import dev.ventral.internal.sparse.Workspace;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Turns descriptors into the points that a mixture models: the leading principal components of
 * their square roots, and then their place in the map.
 *
 * @param axes {@code [dimensions, channels]}, scaled so that the components' variances sum to 1
 * @param span the extent of a map along each of the two coordinates of a place
 */
record Embedding(Array axes, double span) {
  private static final int CHUNK = 4096;

  /** Samples that are all alike have no variance to scale by. */
  private static final double LEAST_VARIANCE = 1e-6;

  /** Fits the axes to sampled descriptors. */
  static Embedding fit(Engine engine, List<Patches.Patch> samples, int dimensions, double span) {
    Lapack.Eigen eigen = Lapack.symmetricEigen(covariance(engine, samples));
    double variance = Arrays.stream(eigen.values(), 0, dimensions).sum();
    double deviation = Math.sqrt(Math.max(variance, LEAST_VARIANCE));
    int channels = eigen.vectors().columns();
    double[] axes =
        Arrays.stream(eigen.vectors().data(), 0, dimensions * channels)
            .map(value -> value / deviation)
            .toArray();
    return new Embedding(new Matrix(dimensions, channels, axes).toArray(), span);
  }

  /** Prepares the product with the axes. */
  Plan projection(Function<Op, Plan> planner) {
    return planner.apply(Correlate.rowsWith(axes));
  }

  /** Turns maps {@code [h, w, channels]} into points {@code [h, w, dimensions + 2]}. */
  Tensor points(Workspace work, Plan projection, Tensor maps) {
    Tensor places = work.upload(maps.shapes().stream().map(this::places).toList());
    return work.apply(new Concat(), work.apply(projection, roots(work, maps)), places);
  }

  /** Returns the points of sampled descriptors, in chunks {@code [n, dimensions + 2]}. */
  List<Array> points(Engine engine, List<Patches.Patch> samples) {
    try (Plan projection = projection(engine::prepare)) {
      return chunks(samples).stream().map(chunk -> points(engine, projection, chunk)).toList();
    }
  }

  private Array points(Engine engine, Plan projection, List<Patches.Patch> chunk) {
    float[][] places =
        chunk.stream()
            .map(patch -> place(patch.row(), patch.column(), patch.maps().get(patch.part())))
            .toArray(float[][]::new);
    try (Scope scope = engine.newScope()) {
      Tensor roots = roots(new Workspace(scope), scope.upload(Patches.rows(chunk)));
      return scope
          .apply(new Concat(), scope.apply(projection, roots), scope.upload(Array.ofRows(places)))
          .read(0);
    }
  }

  private Array places(Shape map) {
    Array places = Array.zeros(map.withColumns(2));
    for (int at = 0; at < map.rows(); at++) {
      float[] place = place(at / map.extent(1), at % map.extent(1), map);
      System.arraycopy(place, 0, places.data(), 2 * at, 2);
    }
    return places;
  }

  private float[] place(int row, int column, Shape map) {
    return new float[] {
      (float) (span * ((row + 0.5) / map.extent(0) - 0.5)),
      (float) (span * ((column + 0.5) / map.extent(1) - 0.5))
    };
  }

  /** Returns sign(x) √|x|. */
  static Tensor roots(Workspace work, Tensor x) {
    return work.apply(
        Binary.MULTIPLY,
        work.apply(Unary.SIGN, x),
        work.apply(Unary.SQRT, work.apply(Unary.ABS, x)));
  }

  private static Matrix covariance(Engine engine, List<Patches.Patch> samples) {
    int channels = samples.get(0).values().shape().columns();
    double[] means = new double[channels];
    Matrix covariance = Matrix.zeros(channels, channels);
    for (List<Patches.Patch> chunk : chunks(samples)) {
      try (Scope scope = engine.newScope()) {
        Tensor roots = roots(new Workspace(scope), scope.upload(Patches.rows(chunk)));
        float[] sums =
            scope.apply(new Reduce(Reduction.SUM, Reduce.Axis.ROWS), roots).read(0).data();
        float[] products = scope.apply(MatMul.COLUMNS_BY_COLUMNS, roots, roots).read(0).data();
        Arrays.setAll(means, i -> means[i] + (double) sums[i] / samples.size());
        Arrays.setAll(
            covariance.data(),
            at -> covariance.data()[at] + (double) products[at] / samples.size());
      }
    }
    Arrays.setAll(
        covariance.data(),
        at -> covariance.data()[at] - means[at / channels] * means[at % channels]);
    return covariance;
  }

  private static List<List<Patches.Patch>> chunks(List<Patches.Patch> samples) {
    return IntStream.iterate(0, from -> from < samples.size(), from -> from + CHUNK)
        .mapToObj(from -> samples.subList(from, Math.min(from + CHUNK, samples.size())))
        .toList();
  }
}
