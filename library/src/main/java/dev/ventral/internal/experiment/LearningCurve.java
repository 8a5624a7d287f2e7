package dev.ventral.internal.experiment;

import dev.ventral.engine.Array;
import dev.ventral.internal.fit.LayerTraining;
import dev.ventral.internal.hmp.OmpLayer;
import dev.ventral.internal.layer.Learned;
import dev.ventral.internal.sparse.DictionaryLearner;
import dev.ventral.internal.sparse.LearnedAtoms;
import dev.ventral.internal.sparse.Objective;
import dev.ventral.internal.sparse.Samples;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
                "best so far",
                incoherence,
                iterations,
                samples.count(),
                heldOut.count(),
                heldOut.energy()));
    Optional<Map<String, Array>> saved = run.resume();
    List<float[]> rows = new ArrayList<>();
    saved
        .map(arrays -> Learned.array(arrays, "measures"))
        .ifPresent(
            before ->
                IntStream.range(0, before.shape().rows()).mapToObj(before::row).forEach(rows::add));
    LearnedAtoms start =
        saved.map(LearnedAtoms::resumed).orElseGet(() -> layer.start(samples, lesson.random(-1)));
    DictionaryLearner judge = DictionaryLearner.parallel(heldOut, objective, lesson.job());
    AtomicLong since = new AtomicLong(System.nanoTime());
    LearnedAtoms learned =
        DictionaryLearner.parallel(samples, objective, lesson.job())
            .learn(
                "learning with incoherence " + incoherence,
                start,
                iterations,
                download -> {
                  double seconds =
                      (System.nanoTime() - since.get()) / 1e9
                          + (rows.isEmpty()
                              ? 0
                              : rows.get(rows.size() - 1)[Measure.SECONDS.column]);
                  LearnedAtoms state = download.get();
                  LearnedAtoms.Step step = state.history().get(rows.size());
                  rows.add(
                      new float[] {
                        step.error(),
                        (float) judge.error(state.best()),
                        step.coherence(),
                        (float) seconds
                      });
                  Map<String, Array> arrays = new HashMap<>(state.checkpoint());
                  arrays.put("measures", Array.ofRows(rows.toArray(float[][]::new)));
                  run.checkpoint(arrays);
                  since.set(System.nanoTime());
                });
    return new LearningCurve(learned.best(), Array.ofRows(rows.toArray(float[][]::new)));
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
