package dev.ventral.internal.reference;

import dev.ventral.engine.Array;
import dev.ventral.engine.op.FisherVector;
import dev.ventral.engine.op.GaussianMixture;
import dev.ventral.engine.op.MixtureMoments;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Stream;

/** Sums over points that Gaussians share, one point at a time. */
final class Mixtures {
  private Mixtures() {}

  static void moments(MixtureMoments op, List<Array> inputs, Array output) {
    GaussianMixture mixture = op.mixture();
    int length = mixture.length();
    double[][] moments = new double[mixture.components()][mixture.powers()];
    for (Array points : inputs) {
      for (double[] point : Vectors.rows(points)) {
        double[] shares = shares(mixture, point);
        for (int component = 0; component < shares.length; component++) {
          for (int i = 0; i < length; i++) {
            moments[component][i] += shares[component] * point[i];
            moments[component][length + i] += shares[component] * point[i] * point[i];
          }
          moments[component][2 * length] += shares[component];
        }
      }
    }
    for (int component = 0; component < moments.length; component++) {
      Vectors.store(moments[component], output, component);
    }
  }

  static void fisherVector(FisherVector op, List<Array> inputs, Array output) {
    GaussianMixture mixture = op.mixture();
    double[][] onMeans = new double[mixture.components()][mixture.length()];
    double[][] onVariances = new double[mixture.components()][mixture.length()];
    for (double[] point : points(op, inputs)) {
      double[] shares = shares(mixture, point);
      for (int component = 0; component < shares.length; component++) {
        for (int i = 0; i < point.length; i++) {
          double z = standardised(mixture, point, component, i);
          onMeans[component][i] += shares[component] * z;
          onVariances[component][i] += shares[component] * (z * z - 1);
        }
      }
    }
    Vectors.store(half(op, onMeans), output, 0);
    Vectors.store(half(op, onVariances), output, 1);
  }

  private static List<double[]> points(FisherVector op, List<Array> maps) {
    double[][] axes = Vectors.rows(op.axes());
    List<double[]> points = new ArrayList<>();
    for (Array map : maps) {
      int down = map.shape().extent(0);
      int across = map.shape().extent(1);
      for (int at = 0; at < down * across; at++) {
        double[] roots = each(Vectors.row(map, at), Mixtures::signedRoot);
        double[] point = Arrays.copyOf(Vectors.dots(axes, roots), axes.length + 2);
        point[axes.length] = op.span() * FisherVector.place(at / across, down);
        point[axes.length + 1] = op.span() * FisherVector.place(at % across, across);
        points.add(point);
      }
    }
    return points;
  }

  private static double[] shares(GaussianMixture mixture, double[] point) {
    double[] logs = new double[mixture.components()];
    for (int component = 0; component < logs.length; component++) {
      double log = Math.log(mixture.weights().get(component, 0));
      for (int i = 0; i < point.length; i++) {
        double z = standardised(mixture, point, component, i);
        log -= (z * z + Math.log(mixture.variances().get(component, i))) / 2;
      }
      logs[component] = log / mixture.temperature();
    }
    double largest = Arrays.stream(logs).max().orElseThrow();
    double[] densities =
        each(logs, log -> Math.exp(Math.max(log - largest, GaussianMixture.LEAST_EXPONENT)));
    double sum = Arrays.stream(densities).sum();
    return each(densities, density -> density / sum);
  }

  private static double standardised(GaussianMixture mixture, double[] x, int component, int i) {
    return (x[i] - mixture.means().get(component, i))
        / Math.sqrt(mixture.variances().get(component, i));
  }

  private static double[] half(FisherVector op, double[][] pulls) {
    double[] evened =
        Stream.of(pulls)
            .map(sums -> softUnit(each(sums, Mixtures::signedRoot)))
            .flatMapToDouble(Arrays::stream)
            .toArray();
    return each(Vectors.unit(evened), value -> value * op.length() / Math.sqrt(2));
  }

  private static double[] softUnit(double[] values) {
    double divisor = Math.sqrt(Vectors.dot(values, values) + FisherVector.SOFTENING);
    return each(values, value -> value / divisor);
  }

  private static double signedRoot(double x) {
    return Math.copySign(Math.sqrt(Math.abs(x)), x);
  }

  private static double[] each(double[] values, DoubleUnaryOperator function) {
    return Arrays.stream(values).map(function).toArray();
  }
}
