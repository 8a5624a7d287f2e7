package dev.ventral.internal.classify;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Tensor;
import dev.ventral.internal.layer.HostRows;
import dev.ventral.job.Job;
import dev.ventral.layer.Layer;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Rows;
import dev.ventral.layer.Training;
import dev.ventral.layer.Transform;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Fits a classifier's {@link Confidence} again where new images will look unlike the training
 * images. The classifier itself is more accurate for learning from the rows as they are.
 */
final class Recalibration {
  private static final int BATCH = 256;

  /** A classifier that can learn from any rows. */
  interface Classifier extends Layer {
    Map<String, Array> learn(Job job, Engine engine, Rows rows, int[] labels, int classes);

    @Override
    default Map<String, Array> learn(Training training) {
      Map<String, Array> learned =
          new LinkedHashMap<>(
              learn(
                  training.job(),
                  training.engine(),
                  training.rows(),
                  training.labels(),
                  training.classes()));
      training
          .rowsAsIfUnseen()
          .ifPresent(unseen -> learned.putAll(confidence(this, training, unseen)));
      return learned;
    }
  }

  private Recalibration() {}

  private static Map<String, Array> confidence(
      Classifier classifier, Training training, Rows unseen) {
    Examples examples = Examples.of(training.rows(), training.labels(), training.classes());
    HeldOut heldOut =
        HeldOut.inFolds(
            examples,
            Examples.FOLDS,
            training.job(),
            (rest, test) -> fold(classifier, training, rest, HostRows.select(unseen, test)));
    Map<String, Array> learned = Confidence.learn(unseen, examples, heldOut, training.job());
    // The estimate has the right length and direction, but not the right spread over its elements.
    Familiarity.ignoreDensities(learned);
    return learned;
  }

  /** Learns from some training rows, and scores other rows for every class. */
  private static List<float[]> fold(
      Classifier classifier, Training training, int[] rest, Rows test) {
    int[] all = training.labels();
    int[] known = Arrays.stream(rest).map(row -> all[row]).distinct().sorted().toArray();
    if (known.length < 2) {
      return Collections.nCopies(test.count(), new float[training.classes()]);
    }
    int[] labels = Arrays.stream(rest).map(row -> Arrays.binarySearch(known, all[row])).toArray();
    Map<String, Array> learned =
        classifier.learn(
            training.job(),
            training.engine(),
            HostRows.select(training.rows(), rest),
            labels,
            known.length);
    return scores(classifier, learned, training.engine(), test).stream()
        .map(scores -> forAll(scores, known, training.classes()))
        .toList();
  }

  /** A class whose only image was held out gets the lowest of the scores. */
  private static float[] forAll(float[] scores, int[] known, int classes) {
    float[] all = new float[classes];
    Arrays.fill(
        all,
        (float) IntStream.range(0, known.length).mapToDouble(i -> scores[i]).min().orElseThrow());
    for (int i = 0; i < known.length; i++) {
      all[known[i]] = scores[i];
    }
    return all;
  }

  private static List<float[]> scores(
      Layer classifier, Map<String, Array> learned, Engine engine, Rows rows) {
    List<Plan> plans = new ArrayList<>();
    try {
      Transform transform =
          classifier.open(
              learned,
              op -> {
                Plan plan = engine.prepare(op);
                plans.add(plan);
                return plan;
              });
      List<float[]> scores = new ArrayList<>();
      for (int from = 0; from < rows.count(); from += BATCH) {
        try (Scope scope = engine.newScope()) {
          Tensor batch =
              HostRows.upload(
                  scope,
                  IntStream.range(from, Math.min(rows.count(), from + BATCH))
                      .mapToObj(row -> HostRows.row(rows, row)));
          Parts output = transform.apply(scope, List.of(Parts.of(batch)));
          scope.read(output.tensors().get(0)).forEach(row -> scores.add(row.data()));
        }
      }
      return scores;
    } finally {
      plans.forEach(Plan::close);
    }
  }
}
