package dev.ventral.internal.classify;

import dev.ventral.engine.Array;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Flatten;
import dev.ventral.internal.job.Tasks;
import dev.ventral.internal.layer.HostRows;
import dev.ventral.internal.layer.Learned;
import dev.ventral.internal.linalg.Matrix;
import dev.ventral.job.Job;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Rows;
import dev.ventral.layer.Transform;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The probability that each class is right: a {@link Softmax} of any classifier's scores, times the
 * {@link Familiarity} of the features to the best class.
 */
final class Confidence {
  /** The softmax's sharpness, and the highest confidence that the held-out rows can vouch for. */
  private static final String CALIBRATION = "calibration";

  private static final String PART = "confidence";

  private final Softmax softmax;
  private final double ceiling;
  private final Familiarity familiarity;

  private Confidence(Map<String, Array> learned) {
    Array calibration = Learned.array(learned, CALIBRATION);
    softmax = new Softmax(calibration.get(0, 0));
    ceiling = calibration.get(0, 1);
    familiarity = new Familiarity(learned);
  }

  /**
   * Returns the arrays to keep beside a classifier's, given held-out values of its final scores.
   */
  static Map<String, Array> learn(Rows rows, Examples examples, HeldOut heldOut, Job job) {
    Map<String, Array> learned = new HashMap<>(Familiarity.learn(rows, examples, job));
    double sharpness = Softmax.fit(heldOut, examples.sizes()).sharpness();
    double ceiling = 1 - Softmax.doubt(heldOut.count());
    learned.put(CALIBRATION, Array.ofRows(new float[] {(float) sharpness, (float) ceiling}));
    return learned;
  }

  /** Returns a classifier's output for each training row, given its leave-one-out scores. */
  static List<Map<String, Array>> ofLeftOut(Rows rows, Examples examples, HeldOut scores, Job job) {
    Confidence confidence = new Confidence(learn(rows, examples, scores, job));
    int[] distinct = examples.distinctSizes();
    return Tasks.map(
        job,
        rows.count(),
        row -> {
          int own = scores.label(row);
          float[] values = scores.scores(row).clone();
          if (distinct[own] <= 1) {
            // Without its only image the class would be unknown, so it must come last.
            values[own] =
                (float)
                        IntStream.range(0, values.length)
                            .mapToDouble(i -> values[i])
                            .min()
                            .orElseThrow()
                    - 1;
          }
          Map<String, Array> parts = new LinkedHashMap<>(Map.of("values", Array.ofRows(values)));
          parts.put(
              PART,
              Array.ofRows(confidence.of(HostRows.row(rows, row), Array.ofRows(values), own)));
          return parts;
        });
  }

  /** Adds confidences to a classifier's output, unless its model was saved without the arrays. */
  static Transform addTo(Transform classifier, Map<String, Array> learned) {
    if (!learned.containsKey(CALIBRATION)) {
      return classifier;
    }
    Confidence confidence = new Confidence(learned);
    return (scope, inputs) -> {
      Parts output = classifier.apply(scope, inputs);
      Tensor[] vectors =
          inputs.stream().flatMap(input -> input.tensors().stream()).toArray(Tensor[]::new);
      List<List<Array>> read;
      try (Tensor features = scope.apply(new Flatten(), vectors)) {
        read = scope.read(List.of(features, output.only()));
      }
      Map<String, Tensor> parts = new LinkedHashMap<>(output.byName());
      parts.put(
          PART,
          HostRows.upload(
              scope,
              IntStream.range(0, read.get(0).size())
                  .mapToObj(
                      i ->
                          confidence.of(
                              read.get(0).get(i).data(), read.get(1).get(i), Familiarity.UNSEEN))));
      return new Parts(parts);
    };
  }

  private float[] of(float[] features, Array scoreRow, int trainedAs) {
    double[] scores = Matrix.of(scoreRow).data();
    int best = IntStream.range(0, scores.length).reduce(0, (a, b) -> scores[b] > scores[a] ? b : a);
    double[] probabilities = softmax.of(scores);
    double factor =
        Math.min(familiarity.of(features, best, trainedAs), ceiling / probabilities[best]);
    float[] confidences = new float[scores.length];
    for (int label = 0; label < scores.length; label++) {
      confidences[label] = (float) (factor * probabilities[label]);
    }
    return confidences;
  }
}
