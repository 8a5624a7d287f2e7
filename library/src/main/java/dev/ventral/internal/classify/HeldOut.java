package dev.ventral.internal.classify;

import dev.ventral.job.Job;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Scores that some training rows got from a classifier that had not learned from them. */
final class HeldOut {
  /** More rows than this, outside the largest class, barely move what is fitted to them. */
  private static final int ENOUGH = 1200;

  private final int[] labels;
  private final List<float[]> scores;

  /** Trains on some rows and scores others. */
  @FunctionalInterface
  interface Fold {
    List<float[]> score(int[] training, int[] test);
  }

  /** Takes each row's class, and its score for each class. */
  HeldOut(int[] labels, List<float[]> scores) {
    this.labels = labels;
    this.scores = scores;
  }

  /** Holds out one fold after another, until enough rows are scored. */
  static HeldOut inFolds(Examples examples, int mostFolds, Job job, Fold fold) {
    int[] folds = examples.folds(job.random("held-out folds", 0));
    IntStream.Builder labels = IntStream.builder();
    List<float[]> scores = new ArrayList<>();
    int[] scored = new int[examples.classes()];
    for (int turn = 0;
        turn < mostFolds && scores.size() - Arrays.stream(scored).max().orElse(0) < ENOUGH;
        turn++) {
      job.checkCancelled();
      int held = turn;
      int[] test = IntStream.range(0, folds.length).filter(row -> folds[row] == held).toArray();
      int[] rest = IntStream.range(0, folds.length).filter(row -> folds[row] != held).toArray();
      if (test.length > 0 && rest.length > 0) {
        scores.addAll(fold.score(rest, test));
        for (int label : examples.labelsOf(test)) {
          labels.add(label);
          scored[label]++;
        }
      }
    }
    return new HeldOut(labels.build().toArray(), scores);
  }

  int count() {
    return labels.length;
  }

  int label(int row) {
    return labels[row];
  }

  float[] scores(int row) {
    return scores.get(row);
  }

  /** Returns a row's scores less their mean, which has no say in the label. */
  double[] centred(int row) {
    float[] raw = scores.get(row);
    double[] centred = new double[raw.length];
    double mean = 0;
    for (float score : raw) {
      mean += (double) score / raw.length;
    }
    for (int label = 0; label < raw.length; label++) {
      centred[label] = raw[label] - mean;
    }
    return centred;
  }

  HeldOut map(UnaryOperator<float[]> change) {
    return new HeldOut(labels, scores.stream().map(change).toList());
  }
}
