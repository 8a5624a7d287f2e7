package dev.ventral.internal.experiment;

import dev.ventral.internal.classify.GramMatrix;
import dev.ventral.internal.classify.Loss;
import dev.ventral.internal.fit.Corpus;
import dev.ventral.internal.fit.Scorer;
import dev.ventral.internal.fit.Splits;
import dev.ventral.internal.run.Runner;
import dev.ventral.job.Job;
import dev.ventral.layer.Rows;
import dev.ventral.model.Findings;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Scores the linear classifier over trials, on Gram matrices of one pool computed once. */
final class GramTrials {
  private final List<String> classes;
  private final int[] labels;
  private final List<Splits.Split> splits;
  private final Loss loss;
  private final Job job;

  /** Accuracy in percent: each trial's mean over classes, and each class's mean over trials. */
  record Accuracy(List<Double> byTrial, List<Double> byClass) {
    Findings.Row row(String name, @Nullable Double published) {
      return new Findings.Row(
          name,
          Scorer.mean(byTrial),
          byTrial.size() > 1 ? Scorer.deviation(byTrial) : null,
          published);
    }
  }

  GramTrials(Corpus pool, List<Splits.Split> splits, Loss loss, Job job) {
    this.classes = pool.classes();
    this.labels = pool.classIndices();
    this.splits = splits;
    this.loss = loss;
    this.job = job;
  }

  /** Extracts some layers of a pool, and returns the Gram matrix of each. */
  static Map<String, float[][]> grams(Runner runner, Corpus pool, List<String> layers) {
    Map<String, float[][]> grams = new LinkedHashMap<>();
    try (Corpus features =
        pool.advance(runner, "extracting " + String.join(", ", layers), layers)) {
      for (String layer : layers) {
        Rows rows = features.rows(List.of(layer));
        grams.put(
            layer,
            GramMatrix.of(rows, 0, rows.length(), runner.network().engines().get(0), runner.job()));
      }
    }
    return grams;
  }

  List<String> classes() {
    return classes;
  }

  /** Scores the features whose Gram matrix is the sum of these. */
  Accuracy score(List<float[][]> grams) {
    List<double[]> trials = splits.stream().map(split -> byClass(grams, split)).toList();
    return new Accuracy(
        trials.stream().map(trial -> Arrays.stream(trial).average().orElseThrow()).toList(),
        IntStream.range(0, classes.size())
            .mapToObj(
                label -> trials.stream().mapToDouble(trial -> trial[label]).average().orElseThrow())
            .toList());
  }

  private double[] byClass(List<float[][]> grams, Splits.Split split) {
    int[] training = split.training();
    float[][] kernel =
        Arrays.stream(training)
            .mapToObj(image -> similarities(grams, image, training))
            .toArray(float[][]::new);
    float[][] duals =
        loss.duals(
            kernel,
            Arrays.stream(training).map(image -> labels[image]).toArray(),
            classes.size(),
            job);
    double[] right = new double[classes.size()];
    int[] tested = new int[classes.size()];
    for (int image : split.test()) {
      tested[labels[image]]++;
      right[labels[image]] +=
          best(duals, similarities(grams, image, training)) == labels[image] ? 100 : 0;
    }
    Arrays.setAll(right, label -> right[label] / tested[label]);
    return right;
  }

  private static float[] similarities(List<float[][]> grams, int image, int[] training) {
    float[] sum = new float[training.length];
    for (float[][] gram : grams) {
      for (int i = 0; i < sum.length; i++) {
        sum[i] += gram[image][training[i]];
      }
    }
    return sum;
  }

  private static int best(float[][] duals, float[] similarities) {
    int best = 0;
    double highest = Double.NEGATIVE_INFINITY;
    for (int label = 0; label < duals.length; label++) {
      double score = 0;
      for (int i = 0; i < similarities.length; i++) {
        score += duals[label][i] * similarities[i];
      }
      if (score > highest) {
        highest = score;
        best = label;
      }
    }
    return best;
  }
}
