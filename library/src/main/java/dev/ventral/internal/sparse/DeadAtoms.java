package dev.ventral.internal.sparse;

import dev.ventral.engine.Array;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.stream.IntStream;

/** Replaces atoms that are hardly used, or that repeat another, by the worst-coded samples. */
final class DeadAtoms {
  private static final int FEWEST_USERS = 4;
  private static final float DUPLICATE_COSINE = 0.99f;

  private DeadAtoms() {}

  /** Changes the atoms in place, and returns how many it replaced. */
  static int replace(
      Array atoms, Array gram, float[] users, float[] errors, float floor, SampleRows samples) {
    int[] dead =
        IntStream.range(0, users.length)
            .filter(atom -> users[atom] < FEWEST_USERS || repeatsEarlier(gram, atom))
            .toArray();
    int[] worst = worst(errors, floor, dead.length);
    float[] fresh = Atoms.unit(samples.rows(worst)).data();
    int length = samples.length();
    for (int i = 0; i < worst.length; i++) {
      System.arraycopy(fresh, i * length, atoms.data(), dead[i] * length, length);
    }
    return worst.length;
  }

  private static boolean repeatsEarlier(Array gram, int atom) {
    int row = atom * gram.shape().columns();
    for (int earlier = 0; earlier < atom; earlier++) {
      if (Math.abs(gram.data()[row + earlier]) > DUPLICATE_COSINE) {
        return true;
      }
    }
    return false;
  }

  /** Returns up to {@code count} samples with the largest errors above the floor, worst first. */
  private static int[] worst(float[] errors, float floor, int count) {
    Comparator<Integer> mildestFirst =
        Comparator.<Integer>comparingDouble(row -> errors[row])
            .thenComparing(Comparator.reverseOrder());
    PriorityQueue<Integer> worst = new PriorityQueue<>(mildestFirst);
    float threshold = floor;
    for (int row = 0; count > 0 && row < errors.length; row++) {
      if (errors[row] > threshold) {
        worst.add(row);
        if (worst.size() > count) {
          threshold = errors[worst.remove()];
        }
      }
    }
    return worst.stream().sorted(mildestFirst.reversed()).mapToInt(Integer::intValue).toArray();
  }
}
