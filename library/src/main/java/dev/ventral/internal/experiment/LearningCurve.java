package dev.ventral.internal.experiment;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.internal.fit.LayerTraining;
import dev.ventral.internal.hmp.OmpLayer;
import dev.ventral.internal.layer.Learned;
import dev.ventral.internal.sparse.DictionaryLearner;
import dev.ventral.internal.sparse.Objective;
import dev.ventral.internal.sparse.Samples;
import dev.ventral.sparse.Dictionary;
import dev.ventral.sparse.Ksvd;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/**
 * A learned dictionary, with what was measured at each iteration.
 *
 * @param measures one row an iteration, one column a {@link Measure}
 */
record LearningCurve(Array atoms, Array measures) {
  enum Measure {
    TRAINING_ERROR(0, "training error"),
    HELD_OUT_ERROR(1, "held-out error"),
    COHERENCE(2, "coherence"),
    /** The time spent learning so far, without that of measuring. */
    SECONDS(3, "seconds");

    private final int column;
    private final String label;

    Measure(int column, String label) {
      this.column = column;
      this.label = label;
    }

    String label() {
      return label;
    }
  }

  /** Learns, or goes on from the cache. Every incoherence starts from the same atoms. */
  static LearningCurve of(
      LayerTraining lesson,
      OmpLayer layer,
      Samples samples,
      Samples heldOut,
      double incoherence,
      int iterations) {
    Objective objective =
        new Objective(layer.objective().sparsity(), incoherence, layer.objective().floor());
    LayerTraining run =
        lesson.variant(
            List.of(
                "curve",
                incoherence,
                iterations,
                samples.count(),
                heldOut.count(),
                heldOut.energy()));
    Map<String, Array> saved =
        run.resume()
            .orElseGet(
                () ->
                    Map.of(
                        "atoms",
                        layer.start(samples, lesson.random(-1)).atoms(),
                        "measures",
                        Array.zeros(Shape.of(0, Measure.values().length))));
    LearningCurve before =
        new LearningCurve(Learned.array(saved, "atoms"), Learned.array(saved, "measures"));
    List<float[]> rows =
        new ArrayList<>(
            IntStream.range(0, before.measures.shape().rows())
                .mapToObj(before.measures::row)
                .toList());
    Dictionary start =
        new Dictionary(
            before.atoms,
            rows.stream()
                .map(
                    row ->
                        new Dictionary.Iteration(
                            row[Measure.TRAINING_ERROR.column], row[Measure.COHERENCE.column], 0))
                .toList());

    try (DictionaryLearner learner =
            new DictionaryLearner(
                lesson.engine(), samples, objective, Ksvd.Update.PARALLEL, lesson.job());
        DictionaryLearner judge =
            new DictionaryLearner(
                lesson.engine(), heldOut, objective, Ksvd.Update.PARALLEL, lesson.job())) {
      AtomicLong since = new AtomicLong(System.nanoTime());
      Dictionary learned =
          learner.learn(
              "learning with incoherence " + incoherence,
              start,
              iterations,
              state -> {
                double seconds =
                    (System.nanoTime() - since.get()) / 1e9
                        + (rows.isEmpty() ? 0 : rows.get(rows.size() - 1)[Measure.SECONDS.column]);
                Dictionary.Iteration step = state.history().get(rows.size());
                rows.add(
                    new float[] {
                      (float) step.error(),
                      (float) judge.error(state.atoms()),
                      (float) step.coherence(),
                      (float) seconds
                    });
                run.checkpoint(
                    Map.of(
                        "atoms",
                        state.atoms(),
                        "measures",
                        Array.ofRows(rows.toArray(float[][]::new))));
                since.set(System.nanoTime());
              });
      return new LearningCurve(learned.atoms(), Array.ofRows(rows.toArray(float[][]::new)));
    }
  }

  List<Double> values(Measure measure) {
    return IntStream.range(0, measures.shape().rows())
        .mapToObj(row -> (double) measures.get(row, measure.column))
        .toList();
  }

  double last(Measure measure) {
    return measures.get(measures.shape().rows() - 1, measure.column);
  }
}
