package dev.ventral.internal.cpu.coding;

import static dev.ventral.internal.cpu.core.Simd.FLOATS;
import static dev.ventral.internal.cpu.core.Simd.LANES;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.MAX;
import static jdk.incubator.vector.VectorOperators.MIN;

import dev.ventral.internal.cpu.core.Rows;
import java.util.stream.IntStream;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * Finds the atom that is most correlated with each residual of a group. A subclass finds the best
 * atom of each vector lane, and this class the best of those.
 *
 * <p>Masks and float maxima are slow in C2. So magnitudes, which order like their bits, are
 * compared as ints, by the sign of their difference.
 */
abstract class VectorSearch {
  static final VectorSpecies<Integer> INTS = FLOATS.withLanes(int.class);
  static final Class<? extends IntVector> EXACT_INTS = IntVector.zero(INTS).getClass();
  static final int MAGNITUDE = Integer.MAX_VALUE;
  static final int SIGN_SHIFT = Integer.SIZE - 1;
  private static final int[] LANE_NUMBERS = IntStream.range(0, LANES).toArray();

  final Rows gram;

  /** For each signal, the largest magnitude of each lane, then the column of its first vector. */
  final int[] finalists = new int[2 * LANES * LANES];

  private final int lastAtom;

  VectorSearch(Rows gram, int atoms) {
    this.gram = gram;
    lastAtom = atoms - 1;
  }

  static VectorSearch create(Rows gram, int atoms) {
    boolean fits = atoms <= NarrowSearch.COLUMNS && NarrowSearch.COLUMNS <= gram.stride();
    return fits ? new NarrowSearch(gram, atoms) : new WideSearch(gram, atoms);
  }

  /** Fills in the finalists of every open lane of the fit. */
  abstract void sweep(float[] scores, int[] starts, GroupFit fit, int[] chosen, int step);

  /**
   * Writes the first such atom of each open lane to row {@code step} of {@code chosen}, and any
   * atom for the other lanes.
   *
   * @param starts where each lane's first correlations start in {@code scores}
   */
  final void run(float[] scores, int[] starts, GroupFit fit, int[] chosen, int step) {
    sweep(scores, starts, fit, chosen, step);
    // In a loop of their own, the long chains of the reductions overlap.
    for (int lane = 0; lane < LANES; lane++) {
      chosen[step * LANES + lane] = Math.min(winner(lane), lastAtom);
    }
  }

  private int winner(int lane) {
    IntVector largest = IntVector.fromArray(INTS, finalists, 2 * lane * LANES);
    IntVector winners = IntVector.fromArray(INTS, finalists, (2 * lane + 1) * LANES);
    IntVector beaten =
        largest.sub(largest.reduceLanes(MAX)).and(Integer.MIN_VALUE).lanewise(LSHR, 1);
    return winners.add(IntVector.fromArray(INTS, LANE_NUMBERS, 0)).or(beaten).reduceLanes(MIN);
  }
}
