package dev.ventral.sparse;

import static dev.ventral.internal.sparse.Float64Fit.dot;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import dev.ventral.job.Job;
import dev.ventral.job.Listener;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The direction of the signals' mean, where it holds nearly all their energy.
 *
 * <p>Atoms learned from such signals would be so nearly parallel that they pass for duplicates, and
 * that float32 could hardly use two at once. So this direction becomes an atom, and the others are
 * learned from what it leaves.
 */
final class Offset {
  /** The most of the energy that may lie outside the direction. */
  private static final double MOST_REST = 1e-2;

  /** A smaller share than this is the rounding of float32 values, and nothing to learn from. */
  private static final double LEAST_REST = 1e-14;

  /** This many signals spare ordinary data the two passes that measure an offset. */
  private static final int GLANCE = 256;

  private final double[] direction;

  /** The signals' energy, and the part of it outside the direction. */
  private double energy;

  private double rest;

  private Offset(Signals signals, Job job) {
    double[] sum = new double[signals.length()];
    forEach(signals, job, signal -> Arrays.setAll(sum, i -> sum[i] + signal[i]));
    double norm = Math.sqrt(dot(sum, sum));
    direction = Arrays.stream(sum).map(value -> value / norm).toArray();
    forEach(
        signals,
        job,
        signal -> {
          energy += dot(signal, signal);
          removeFrom(signal);
          rest += dot(signal, signal);
        });
  }

  /** Returns the signals' offset, if it is large. */
  static Optional<Offset> of(Signals signals, Job job) {
    Signals first = Signals.of(signals.read(0, Math.min(GLANCE, signals.count())));
    return Optional.of(new Offset(first, job.withListener(new Listener() {})))
        .filter(glance -> glance.restShare() < MOST_REST)
        .map(glance -> new Offset(signals, job))
        .filter(all -> all.restShare() < MOST_REST && all.restShare() > LEAST_REST);
  }

  /** Returns a view of signals without their parts along the direction. */
  Signals removedFrom(Signals signals) {
    return new Signals() {
      @Override
      public long count() {
        return signals.count();
      }

      @Override
      public int length() {
        return signals.length();
      }

      @Override
      public boolean isThreadSafe() {
        return signals.isThreadSafe();
      }

      @Override
      public Array read(long from, long to) {
        Array rows = signals.read(from, to);
        Array rests = Array.zeros(rows.shape());
        for (int row = 0; row < rows.shape().rows(); row++) {
          double[] signal = widened(rows, row);
          removeFrom(signal);
          narrow(signal, rests, row);
        }
        return rests;
      }
    };
  }

  /** Puts the direction before the atoms that were learned without it. */
  Dictionary restoredTo(Dictionary learned) {
    Array first = Array.zeros(Shape.of(1, direction.length));
    narrow(direction, first, 0);
    int others = learned.atoms().shape().rows();
    // The new pairs of atoms are at right angles.
    double oldPairs = (others - 1.0) / (others + 1);
    return new Dictionary(
        HostArray.stack(List.of(first, learned.atoms())).dense(),
        learned.history().stream()
            .map(
                step ->
                    new Dictionary.Iteration(
                        step.error() * restShare(), step.coherence() * oldPairs, step.replaced()))
            .toList());
  }

  private double restShare() {
    return rest / energy;
  }

  private void removeFrom(double[] signal) {
    double along = dot(signal, direction);
    Arrays.setAll(signal, i -> signal[i] - along * direction[i]);
  }

  private static void forEach(Signals signals, Job job, Consumer<double[]> action) {
    for (Chunk chunk : Chunk.covering(signals)) {
      Array rows = chunk.read(signals);
      for (int row = 0; row < rows.shape().rows(); row++) {
        action.accept(widened(rows, row));
      }
      job.report("measuring the offset", chunk.to(), signals.count());
    }
  }

  private static double[] widened(Array rows, int row) {
    double[] values = new double[rows.shape().columns()];
    Arrays.setAll(values, i -> rows.data()[row * values.length + i]);
    return values;
  }

  private static void narrow(double[] values, Array rows, int row) {
    for (int i = 0; i < values.length; i++) {
      rows.data()[row * values.length + i] = (float) values[i];
    }
  }
}
