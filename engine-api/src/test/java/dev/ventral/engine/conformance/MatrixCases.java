package dev.ventral.engine.conformance;

import dev.ventral.engine.Array;
import dev.ventral.engine.op.CodeStatistics;
import dev.ventral.engine.op.Concat;
import dev.ventral.engine.op.Flatten;
import dev.ventral.engine.op.MatMul;
import dev.ventral.engine.op.Normalize;
import dev.ventral.engine.op.Reduce;
import dev.ventral.engine.op.Reduction;
import java.util.ArrayList;
import java.util.List;

/** Cases of the operations that read their inputs as matrices. */
final class MatrixCases {
  /** Rows, inner length and columns of products. */
  private static final int[][] PRODUCTS = {
    {33, 17, 65},
    {1, 1, 1},
    {1, 257, 1},
    {5, 1, 81},
    {64, 32, 64},
    {129, 9, 3},
    {3, 600, 130},
    {0, 4, 3},
    {3, 0, 4},
    {3, 4, 0}
  };

  private final Inputs inputs = new Inputs(2);
  private final List<Case> cases = new ArrayList<>();

  private MatrixCases() {}

  static List<Case> all() {
    MatrixCases all = new MatrixCases();
    all.products();
    all.reductions();
    all.rearrangements();
    all.statistics();
    return all.cases;
  }

  private void products() {
    for (MatMul op :
        List.of(
            MatMul.PLAIN, MatMul.ROWS_BY_ROWS, MatMul.COLUMNS_BY_COLUMNS, new MatMul(true, true))) {
      Case products = new Case(op.toString(), op, Agreement.SUMMED);
      for (int[] size : PRODUCTS) {
        products.item(
            factor(op.transposeLeft(), size[0], size[1]),
            factor(op.transposeRight(), size[1], size[2]));
      }
      cases.add(op.equals(MatMul.ROWS_BY_ROWS) ? products.stressed() : products.alsoSparse());
    }
    cases.add(
        new Case("a map read as a matrix", MatMul.PLAIN, Agreement.SUMMED)
            .item(inputs.gaussian(3, 5, 7), inputs.gaussian(7, 2)));
  }

  private Array factor(boolean transposed, int rows, int columns) {
    return transposed ? inputs.scattered(0.8, columns, rows) : inputs.scattered(0.8, rows, columns);
  }

  private void reductions() {
    for (Reduction reduction : Reduction.values()) {
      for (Reduce.Axis axis : Reduce.Axis.values()) {
        Agreement agreement = reduction == Reduction.SUM ? Agreement.SUMMED : Agreement.EXACT;
        Case lines = new Case(reduction + " of " + axis, new Reduce(reduction, axis), agreement);
        lines.items(inputs.tied(5, 7, 9), Inputs.spoilt(inputs.gaussian(5, 35)));
        for (int size : List.of(1, 15, 17, 32, 33, 257, 1025)) {
          lines.items(inputs.uniform(size, 3), Inputs.scaled(inputs.uniform(3, size), -1));
        }
        lines.items(inputs.scattered(0.1, 9, 12), inputs.gaussian(0, 3), inputs.gaussian(3, 0));
        cases.add(reduction == Reduction.SUM ? lines.stressed() : lines.alsoSparse());
      }
    }
    Case rows = new Case("rows", new Normalize(), Agreement.withinEach(1e-5));
    Inputs.EDGES.forEach(size -> rows.item(inputs.gaussian(3, size)));
    rows.items(inputs.scattered(0.1, 9, 5, 6), inputs.scattered(0.3, 1, 42_000));
    rows.items(Inputs.scaled(inputs.gaussian(2, 9), 1e-12), inputs.gaussian(0, 3));
    cases.add(rows.stressed());
  }

  private void rearrangements() {
    cases.add(
        new Case("three inputs", new Flatten(), Agreement.EXACT)
            .item(inputs.tied(3, 5, 7), inputs.gaussian(257), inputs.tied(2, 16))
            .item(inputs.gaussian(0, 3), inputs.gaussian(1, 1), inputs.gaussian(33, 31))
            .item(inputs.gaussian(0, 3), inputs.gaussian(0), inputs.gaussian(2, 0))
            .stressed());
    cases.add(new Case("one input", new Flatten(), Agreement.EXACT).item(inputs.tied(21, 10)));
    cases.add(
        new Case("three inputs", new Concat(), Agreement.EXACT)
            .item(inputs.tied(3, 5, 7), inputs.gaussian(3, 5, 1), inputs.tied(3, 5, 33))
            .item(inputs.gaussian(1, 257), inputs.gaussian(1, 0), inputs.gaussian(1, 16))
            .item(inputs.gaussian(0, 3), inputs.gaussian(0, 1), inputs.gaussian(0, 2))
            .stressed());
    cases.add(new Case("one input", new Concat(), Agreement.EXACT).item(inputs.tied(4, 9)));
  }

  private void statistics() {
    cases.add(
        new Case("few signals", new CodeStatistics(), Agreement.SUMMED)
            .item(inputs.gaussian(33, 25), inputs.scattered(0.1, 33, 31))
            .item(inputs.gaussian(1, 1), inputs.gaussian(1, 1))
            .item(inputs.gaussian(4, 5, 17), inputs.scattered(0.3, 4, 5, 8))
            .item(inputs.gaussian(7, 9), inputs.scattered(0, 7, 5))
            .item(inputs.gaussian(0, 9), inputs.gaussian(0, 5))
            .stressed());
    cases.add(
        new Case("many signals", new CodeStatistics(), Agreement.SUMMED)
            .item(inputs.gaussian(1025, 33), inputs.scattered(0.08, 1025, 65))
            .item(inputs.scattered(0.2, 129, 300), inputs.scattered(0.15, 129, 64))
            .alsoSparse());
  }
}
