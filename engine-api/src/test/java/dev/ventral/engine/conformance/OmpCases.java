package dev.ventral.engine.conformance;

import dev.ventral.engine.Array;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.Omp;
import dev.ventral.engine.op.Window;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Cases of orthogonal matching pursuit. */
final class OmpCases {
  /** Length, atoms, sparsity and signals. */
  private static final int[][] SIZES = {
    {1, 1, 1, 3},
    {9, 7, 7, 17},
    {8, 15, 3, 16},
    {16, 16, 1, 15},
    {17, 17, 4, 33},
    {12, 31, 5, 31},
    {33, 32, 10, 32},
    {20, 33, 2, 257},
    {25, 75, 5, 65},
    {64, 65, 17, 9},
    {100, 129, 33, 5},
    {257, 64, 5, 7},
    {24, 300, 5, 9},
    {8, 1025, 3, 5},
    {300, 270, Omp.MAX_SPARSITY, 1}
  };

  private final Inputs inputs = new Inputs(5);
  private final List<Case> cases = new ArrayList<>();

  private OmpCases() {}

  static List<Case> all() {
    OmpCases all = new OmpCases();
    all.sizes();
    all.layers();
    all.ties();
    all.stops();
    all.errorBounds();
    return all.cases;
  }

  private static Case greedy(String name, Omp op) {
    return new Case(name, op, new CodeAgreement(op, false));
  }

  private static Case strict(String name, Omp op) {
    return new Case(name, op, new CodeAgreement(op, true));
  }

  private void sizes() {
    for (int[] size : SIZES) {
      Omp op = Omp.ofRows(inputs.unitRows(size[1], size[0]), size[2]);
      cases.add(
          greedy("size " + Arrays.toString(size), op).item(inputs.gaussian(size[3], size[0])));
    }
    cases.add(
        greedy("unequal matrices", Omp.ofRows(inputs.unitRows(40, 18), 4))
            .items(inputs.gaussian(19, 18), inputs.gaussian(0, 18), inputs.scattered(0.3, 3, 7, 18))
            .stressed());
    cases.add(
        greedy("long sparse rows", Omp.ofRows(inputs.unitRows(64, 480), 10))
            .item(inputs.scattered(0.1, 37, 480))
            .alsoSparse());
  }

  private void layers() {
    for (Geometry layer : Geometry.ofHmp()) {
      Array atoms = inputs.unitRows(layer.length() == 25 ? 75 : 64, layer.length());
      Omp op =
          new Omp(atoms, layer.window(), layer.conditioning(), layer.sparsity(), 0, Geometry.FLOOR);
      cases.add(layer.caseOf(op, new CodeAgreement(op, false)));
    }
    for (Conditioning conditioning : List.of(Geometry.SOFT, Geometry.CONTRAST)) {
      Omp op =
          new Omp(
              inputs.unitRows(33, 48), new Window(4, 2, 1, 3), conditioning, 3, 0, Geometry.FLOOR);
      cases.add(
          greedy("padded windows, " + conditioning, op)
              .items(inputs.picture(9, 12, 3), inputs.cells(0.4, 8, 7, 3), inputs.picture(0, 4, 3))
              .stressed());
    }
  }

  /** Atoms along the axes and whole signals make every correlation exact on any engine. */
  private void ties() {
    for (int length : List.of(5, 33, 70)) {
      Array axesTwice =
          Inputs.filled(
              index ->
                  index / length % length == index % length
                      ? (index / length < length ? 1 : -1)
                      : 0,
              2 * length,
              length);
      cases.add(
          strict("ties among " + 2 * length + " atoms", Omp.ofRows(axesTwice, 4))
              .items(inputs.tied(35, length), Inputs.filled(index -> -1, 1, length)));
      cases.add(
          strict(
                  "long codes with ties among " + 2 * length + " atoms",
                  Omp.ofRows(axesTwice, length))
              .items(inputs.tied(5, length), Inputs.filled(index -> -1, 1, length)));
    }
  }

  private void errorBounds() {
    Array atoms = inputs.unitRows(48, 40);
    // Gaussian rows of this length have norms near 6, so some of them need no atom.
    for (int sparsity : List.of(4, 9, 40)) {
      Omp op = Omp.ofRows(atoms, sparsity).withMaxError(5.5f);
      cases.add(
          greedy("max error, sparsity " + sparsity, op)
              .items(inputs.gaussian(33, 40), Inputs.scaled(inputs.gaussian(9, 40), 1.5)));
    }
    Omp both = Omp.ofRows(atoms, 12).withMaxError(4.5f).withTolerance(0.7f);
    cases.add(greedy("max error beside a tolerance", both).item(inputs.gaussian(33, 40)));
    Omp windows = new Omp(inputs.unitRows(33, 48), Window.of(4, 2), Geometry.SOFT, 5, 0, 0, 0.85f);
    cases.add(greedy("max error of conditioned windows", windows).item(inputs.picture(9, 12, 3)));
  }

  private void stops() {
    Array atoms = inputs.unitRows(48, 40);
    Omp op = Omp.ofRows(atoms, 6);
    Array twoAtoms =
        Inputs.filled(i -> 3 * atoms.get(i / 40, i % 40) - atoms.get(47 - i / 40, i % 40), 17, 40);
    cases.add(
        strict("nothing left to explain", op).items(twoAtoms, atoms, inputs.scattered(0, 3, 40)));
    cases.add(
        greedy("very small and very large signals", op)
            .item(Inputs.scaled(inputs.gaussian(9, 40), 1e-12))
            .item(Inputs.scaled(inputs.gaussian(9, 40), 1e12)));
    cases.add(
        greedy("rows that are not finite", op)
            .item(Inputs.spoilt(inputs.gaussian(35, 40)))
            .alsoSparse());
    for (float tolerance : new float[] {0.7f, 1}) {
      Omp loose = new Omp(atoms, Window.POINT, Conditioning.NONE, 12, tolerance, 0);
      cases.add(greedy("tolerance " + tolerance, loose).item(inputs.gaussian(33, 40)));
    }
    Omp floored = new Omp(atoms, Window.POINT, Conditioning.NONE, 6, 0, 4);
    cases.add(strict("floor", floored).item(inputs.gaussian(33, 40)));

    Array many = inputs.unitRows(150, 40);
    Omp longCodes = Omp.ofRows(many, 20);
    cases.add(
        strict("long codes with nothing left to explain", longCodes)
            .items(many, inputs.scattered(0, 3, 40)));
    cases.add(
        greedy("long codes of extreme and non-finite rows", longCodes)
            .item(Inputs.scaled(inputs.gaussian(3, 40), 1e-12))
            .item(Inputs.scaled(inputs.gaussian(3, 40), 1e12))
            .item(Inputs.spoilt(inputs.gaussian(35, 40))));
    // The first atom lies 10⁻³ from the second, and is the only one left with any correlation.
    Array nearlyParallel =
        Array.ofRows(new float[][] {{1, 0, 0}, {0.9999995f, 1e-3f, 0}, {0, 0, 1}});
    cases.add(
        strict("a dependent atom", Omp.ofRows(nearlyParallel, 3))
            .item(Array.ofRows(new float[] {1, 1, 0})));
  }
}
