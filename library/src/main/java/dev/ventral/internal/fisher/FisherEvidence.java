package dev.ventral.internal.fisher;

import dev.ventral.engine.Array;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.Concat;
import dev.ventral.engine.op.Correlate;
import dev.ventral.engine.op.FisherVector;
import dev.ventral.engine.op.GaussianMixture;
import dev.ventral.internal.sparse.Workspace;
import java.util.Arrays;
import java.util.List;

/**
 * Passes evidence from a Fisher vector back to its descriptors. The evidence of each Gaussian goes
 * to the descriptors in proportion to its shares of them, so none is lost.
 */
final class FisherEvidence {
  private FisherEvidence() {}

  /** Returns {@code [h, w, 1]} for each map of one image. */
  static List<Array> ofDescriptors(
      FisherVector op, Scope scope, List<Tensor> maps, Array evidence) {
    List<Array> shares = maps.stream().map(map -> shares(op, scope, map.read(0))).toList();
    double[] counts = new double[op.mixture().components()];
    for (Array map : shares) {
      for (int at = 0; at < map.data().length; at++) {
        counts[at % counts.length] += map.data()[at];
      }
    }
    double[] perShare = ofGaussians(op.mixture(), evidence.data());
    for (int component = 0; component < counts.length; component++) {
      perShare[component] /= counts[component];
    }
    return shares.stream().map(map -> weighted(map, perShare)).toList();
  }

  /** Returns each Gaussian's share of each descriptor, which the fused operation never stores. */
  private static Array shares(FisherVector op, Scope scope, Array map) {
    Array ones = Array.zeros(map.shape().withColumns(1));
    Arrays.fill(ones.data(), 1);
    try (Workspace work = new Workspace(scope)) {
      Tensor points =
          work.apply(
              Correlate.rowsWith(Embedding.projection(op.axes(), op.span())).exactly(),
              work.upload(Embedding.samples(map)));
      Tensor squares = work.apply(Binary.MULTIPLY, points, points);
      Tensor powers = work.apply(new Concat(), points, squares, work.upload(ones));
      Correlate logShares = Correlate.rowsWith(op.mixture().logShares()).exactly();
      return softmax(work.apply(logShares, powers).read(0));
    }
  }

  private static Array softmax(Array logs) {
    Array shares = Array.zeros(logs.shape());
    for (int row = 0; row < logs.shape().rows(); row++) {
      float[] values = logs.row(row);
      float largest = Float.NEGATIVE_INFINITY;
      for (float value : values) {
        largest = Math.max(largest, value);
      }
      double total = 0;
      for (int i = 0; i < values.length; i++) {
        values[i] = (float) Math.exp(Math.max(values[i] - largest, GaussianMixture.LEAST_EXPONENT));
        total += values[i];
      }
      for (int i = 0; i < values.length; i++) {
        shares.data()[row * values.length + i] = (float) (values[i] / total);
      }
    }
    return shares;
  }

  private static double[] ofGaussians(GaussianMixture mixture, float[] evidence) {
    double[] sums = new double[mixture.components()];
    if (evidence.length == 1) {
      // Evidence for the vector as a whole is dealt out evenly.
      Arrays.fill(sums, (double) evidence[0] / sums.length);
      return sums;
    }
    for (int at = 0; at < evidence.length; at++) {
      sums[at / mixture.length() % sums.length] += evidence[at];
    }
    return sums;
  }

  private static Array weighted(Array shares, double[] perShare) {
    Array evidence = Array.zeros(shares.shape().withColumns(1));
    for (int position = 0; position < evidence.data().length; position++) {
      double sum = 0;
      for (int component = 0; component < perShare.length; component++) {
        sum += shares.get(position, component) * perShare[component];
      }
      evidence.data()[position] = (float) sum;
    }
    return evidence;
  }
}
