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
import org.jspecify.annotations.Nullable;

/** Scores the linear classifier over trials, on Gram matrices of one pool computed once. */
final class GramTrials {
  private final List<String> classes;
  private final int[] labels;
  private final List<Splits.Split> splits;
  private final Loss loss;
  private final Job job;

  /** What each trial scored. */
  record Accuracy(List<Scorer> trials) {
    Accuracy firstTrial() {
      return new Accuracy(trials.subList(0, 1));
    }

    /** Returns a class's mean over trials. */
    double ofClass(int label) {
      return Scorer.mean(trials.stream().map(trial -> trial.recall(label)).toList());
    }

    Findings.Row row(String name, @Nullable Double published) {
      return Findings.Row.ofAccuracy(
          name,
          trials.stream().map(Scorer::meanPerClass).toList(),
          Scorer.mean(trials.stream().map(Scorer::overall).toList()),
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
        grams.put(layer, GramMatrix.of(rows, runner.network().engines().get(0), runner.job()));
      }
    }
    return grams;
  }

  List<String> classes() {
    return classes;
  }

  /** Scores the features whose Gram matrix is the sum of these. */
  Accuracy score(List<float[][]> grams) {
    return new Accuracy(splits.stream().map(split -> score(grams, split)).toList());
  }

  private Scorer score(List<float[][]> grams, Splits.Split split) {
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
    Scorer scorer = new Scorer(classes.size());
    for (int image : split.test()) {
      scorer.add(labels[image], Scorer.best(scores(duals, similarities(grams, image, training))));
    }
    return scorer;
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

  private static float[] scores(float[][] duals, float[] similarities) {
    float[] scores = new float[duals.length];
    for (int label = 0; label < duals.length; label++) {
      for (int i = 0; i < similarities.length; i++) {
        scores[label] += duals[label][i] * similarities[i];
      }
    }
    return scores;
  }
}
