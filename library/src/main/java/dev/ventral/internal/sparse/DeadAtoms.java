package dev.ventral.internal.sparse;

import dev.ventral.engine.Array;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.Normalize;
import dev.ventral.engine.op.Reduction;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Atoms to be replaced by the worst-coded samples: those that are hardly used or that repeat
 * another, if the sample has more error to lose than the atom's users have to gain.
 *
 * @param atoms their numbers
 * @param samples the replacement of each
 */
record DeadAtoms(List<Integer> atoms, List<Integer> samples) {
  static final DeadAtoms NONE = new DeadAtoms(List.of(), List.of());

  private static final int FEWEST_USERS = 4;
  private static final float DUPLICATE_COSINE = 0.99f;

  /** An error below this share of the samples' mean energy is rounding. */
  private static final double ROUNDING = 1e-6;

  private record Suspect(int atom, double loss) {}

  /** Finds the dead among updated atoms, given the coding that the update was made from. */
  static DeadAtoms among(AtomSet updated, CodingPass pass, SampleRows samples, float floor) {
    List<Suspect> suspects = suspects(updated, pass);
    if (suspects.isEmpty()) {
      return NONE;
    }
    float least = (float) Math.max(floor, ROUNDING * samples.energy() / samples.count());
    List<WorstSamples.Sample> worst = WorstSamples.find(pass, suspects.size(), least);
    int count = 0;
    while (count < worst.size() && worst.get(count).error() > suspects.get(count).loss) {
      count++;
    }
    return new DeadAtoms(
        suspects.stream().limit(count).map(Suspect::atom).toList(),
        worst.stream().limit(count).map(WorstSamples.Sample::index).toList());
  }

  int count() {
    return atoms.size();
  }

  /** Returns a copy of the atoms with the replacements, of which there must be some. */
  Tensor replacedIn(AtomSet old, SampleRows source) {
    int[] replacements = new int[old.count()];
    Array kept = Array.zeros(Shape.of(old.count(), 1));
    Arrays.fill(replacements, -1);
    Arrays.fill(kept.data(), 1);
    for (int i = 0; i < count(); i++) {
      replacements[atoms.get(i)] = i;
      kept.data()[atoms.get(i)] = 0;
    }
    Scope scope = old.scope();
    try (Workspace work = new Workspace(scope)) {
      Tensor rows = work.hold(source.rows(samples.stream().mapToInt(Integer::intValue).toArray()));
      Tensor fresh =
          work.hold(RowChoice.matrix(scope, work.apply(new Normalize(), rows), replacements));
      return scope.apply(
          Binary.ADD, work.apply(Binary.MULTIPLY, old.atoms(), work.upload(kept)), fresh);
    }
  }

  /** Returns the rare and the repeated atoms, from the one that would be missed least. */
  private static List<Suspect> suspects(AtomSet updated, CodingPass pass) {
    List<List<Array>> read;
    try (Tensor squares = pass.squaredCoefficients();
        Tensor nearest = updated.overEarlier(Reduction.MAX)) {
      read = pass.scope().read(List.of(pass.users(), squares, nearest));
    }
    float[] users = read.get(0).get(0).data();
    float[] squares = read.get(1).get(0).data();
    float[] cosines = read.get(2).get(0).data();
    // With few samples every atom has few users, and only those below the mean count as rare.
    double rare = Math.min(FEWEST_USERS, Atoms.sum(read.get(0).get(0)) / users.length);
    return IntStream.range(0, users.length)
        .filter(atom -> users[atom] < rare || cosines[atom] > DUPLICATE_COSINE)
        .mapToObj(atom -> new Suspect(atom, loss(users[atom], squares[atom], cosines[atom])))
        .sorted(Comparator.comparingDouble(Suspect::loss))
        .toList();
  }

  /**
   * Estimates the error that an atom's users gain by moving to its nearest neighbour. Only a few of
   * them count, since the replacement is credited with one sample however many it will serve.
   */
  private static double loss(float users, float squaredCoefficients, float cosine) {
    double counted = Math.min(1, (FEWEST_USERS - 1) / Math.max(1, users));
    return counted * squaredCoefficients * Math.max(0, 1 - cosine * cosine);
  }
}
