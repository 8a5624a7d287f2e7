package dev.ventral.internal.fisher;

import dev.ventral.engine.Array;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.Concat;
import dev.ventral.engine.op.Correlate;
import dev.ventral.engine.op.FisherVector;
import dev.ventral.engine.op.GaussianMixture;
import dev.ventral.internal.sparse.Workspace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Passes evidence from a Fisher vector back to its descriptors, and loses none.
 *
 * <p>Each feature comes from a sum over descriptors, and its evidence goes to them in proportion to
 * their terms. Terms that mostly cancel would get large amounts of either sign, so a sum that is no
 * larger than chance passes its evidence by the Gaussian's shares instead.
 */
final class FisherEvidence {
  /** The terms of a smaller share are not worth computing. */
  private static final double LEAST_SHARE = 1e-3;

  private final GaussianMixture mixture;
  private final List<float[]> points = new ArrayList<>();
  private final List<float[]> shares = new ArrayList<>();

  private FisherEvidence(GaussianMixture mixture) {
    this.mixture = mixture;
  }

  /** Returns {@code [h, w, 1]} for each map of one image. */
  static List<Array> ofDescriptors(
      FisherVector op, Scope scope, List<Tensor> maps, Array evidence) {
    FisherEvidence image = new FisherEvidence(op.mixture());
    maps.forEach(map -> image.add(op, scope, map.read(0)));
    double[] byPoint = new double[image.points.size()];
    for (int component = 0; component < op.mixture().components(); component++) {
      image.pass(component, image.ofFeatures(component, evidence.data()), byPoint);
    }
    List<Array> byMap = new ArrayList<>();
    int next = 0;
    for (Tensor map : maps) {
      Shape shape = map.shapes().get(0).withColumns(1);
      Array own = Array.zeros(shape);
      for (int at = 0; at < shape.rows(); at++) {
        own.data()[at] = (float) byPoint[next++];
      }
      byMap.add(own);
    }
    return byMap;
  }

  /** Finds a map's points and their shares, which the fused operation never stores. */
  private void add(FisherVector op, Scope scope, Array map) {
    Array ones = Array.zeros(map.shape().withColumns(1));
    Arrays.fill(ones.data(), 1);
    Correlate projection = Correlate.rowsWith(Embedding.projection(op.axes(), op.span()));
    try (Workspace work = new Workspace(scope)) {
      Tensor x = work.apply(projection.exactly(), work.upload(Embedding.samples(map)));
      Tensor powers =
          work.apply(new Concat(), x, work.apply(Binary.MULTIPLY, x, x), work.upload(ones));
      Array logs = work.apply(Correlate.rowsWith(mixture.logShares()).exactly(), powers).read(0);
      Array embedded = x.read(0);
      for (int row = 0; row < map.shape().rows(); row++) {
        points.add(embedded.row(row));
        shares.add(softmax(logs.row(row)));
      }
    }
  }

  /** Returns the evidence of a Gaussian's features: those of its mean, then of its variance. */
  private double[] ofFeatures(int component, float[] evidence) {
    int length = mixture.length();
    int half = mixture.components() * length;
    return IntStream.range(0, 2 * length)
        .mapToDouble(
            i ->
                // Evidence for the vector as a whole is dealt out evenly.
                evidence.length == 1
                    ? evidence[0] / (2.0 * half)
                    : evidence[i / length * half + component * length + i % length])
        .toArray();
  }

  private void pass(int component, double[] evidence, double[] byPoint) {
    double[] q = shares.stream().mapToDouble(row -> row[component]).toArray();
    int[] near = IntStream.range(0, q.length).filter(point -> q[point] >= LEAST_SHARE).toArray();
    double[][] terms =
        Arrays.stream(near)
            .mapToObj(point -> terms(component, points.get(point), q[point]))
            .toArray(double[][]::new);
    double left = Arrays.stream(evidence).sum();
    for (int feature = 0; feature < evidence.length; feature++) {
      double sum = 0;
      double chance = Double.MIN_NORMAL; // The squared sum that terms of random signs would have.
      for (double[] term : terms) {
        sum += term[feature];
        chance += term[feature] * term[feature];
      }
      double perUnit = evidence[feature] * sum / (sum * sum + chance);
      for (int i = 0; i < near.length; i++) {
        byPoint[near[i]] += perUnit * terms[i][feature];
      }
      left -= perUnit * sum;
    }
    double perShare = left / Arrays.stream(q).sum();
    for (int point = 0; point < q.length; point++) {
      byPoint[point] += perShare * q[point];
    }
  }

  /** Returns q z and then q (z² − 1), for the point z that a Gaussian has standardised. */
  private double[] terms(int component, float[] point, double share) {
    double[] terms = new double[2 * point.length];
    for (int i = 0; i < point.length; i++) {
      double z =
          (point[i] - mixture.means().get(component, i))
              / Math.sqrt(mixture.variances().get(component, i));
      terms[i] = share * z;
      terms[point.length + i] = share * (z * z - 1);
    }
    return terms;
  }

  private static float[] softmax(float[] logs) {
    float largest = Float.NEGATIVE_INFINITY;
    for (float value : logs) {
      largest = Math.max(largest, value);
    }
    float[] shares = new float[logs.length];
    double total = 0;
    for (int i = 0; i < logs.length; i++) {
      shares[i] = (float) Math.exp(Math.max(logs[i] - largest, GaussianMixture.LEAST_EXPONENT));
      total += shares[i];
    }
    for (int i = 0; i < logs.length; i++) {
      shares[i] /= (float) total;
    }
    return shares;
  }
}
