package dev.ventral.engine.conformance;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.op.Pool;
import dev.ventral.engine.op.PoolCells;
import dev.ventral.engine.op.PoolPyramid;
import dev.ventral.engine.op.Reduction;
import dev.ventral.engine.op.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Cases of pooling over sliding windows, cells and pyramids. */
final class PoolingCases {
  private final Inputs inputs = new Inputs(6);
  private final List<Case> cases = new ArrayList<>();

  private PoolingCases() {}

  static List<Case> all() {
    PoolingCases all = new PoolingCases();
    Stream.of(Reduction.values()).forEach(all::sliding);
    for (int side : List.of(1, 3, 4, 9)) {
      all.codes("side " + side, new PoolCells(side), Agreement.EXACT, side == 3);
    }
    all.codes("side 3, padding 2", new PoolCells(3, 2), Agreement.EXACT, true);
    all.codes("side 9, padding 3", new PoolCells(9, 3), Agreement.EXACT, false);
    all.codes("floored norms", new PoolPyramid(List.of(1, 2), 1.5f), Agreement.SUMMED, false);
    for (List<Integer> grids : List.of(List.of(1, 2, 4), List.of(3, 1), List.of(7))) {
      all.codes("grids " + grids, new PoolPyramid(grids), Agreement.EXACT, grids.size() == 3);
    }
    return all.cases;
  }

  private void sliding(Reduction reduction) {
    Agreement agreement = reduction == Reduction.SUM ? Agreement.SUMMED : Agreement.EXACT;
    for (Window window :
        List.of(Window.POINT, Window.of(2, 3), new Window(3, 1, 1, 1), new Window(10, 5, 0, 9))) {
      Case maps =
          new Case(reduction + ", " + window, new Pool(window, reduction), agreement)
              .items(inputs.tied(11, 13, 4), inputs.gaussian(1, 1, 1), inputs.gaussian(0, 4, 2))
              .items(inputs.gaussian(3, 65, 1), inputs.scattered(0.3, 6, 5, 33))
              .item(Inputs.spoilt(inputs.gaussian(12, 17, 3)))
              // Were padding to take part, its zeros would win here.
              .item(Inputs.scaled(inputs.uniform(7, 6, 12), reduction == Reduction.MAX ? -1 : 1));
      cases.add(window.side() == 3 && reduction == Reduction.MAX ? maps.stressed() : maps);
    }
    cases.add(
        new Case(
                reduction + " over two scales",
                new Pool(new Window(8, 4, 0, 7), reduction),
                agreement)
            .item(inputs.uniform(37, 64, 4), inputs.uniform(37, 64, 4))
            .item(inputs.tied(3, 2, 4), Inputs.spoilt(inputs.tied(3, 2, 4)))
            .alsoSparse());
    cases.add(
        new Case(reduction + " over five inputs", new Pool(Window.of(2, 2), reduction), agreement)
            .item(Stream.generate(() -> inputs.gaussian(5, 6, 3)).limit(5).toArray(Array[]::new)));
  }

  private void codes(String name, Op op, Agreement agreement, boolean stressed) {
    Case codes =
        new Case(name, op, agreement)
            .items(inputs.tied(10, 13, 7), inputs.scattered(0.07, 19, 28, 75))
            .items(inputs.gaussian(1, 1, 1), inputs.gaussian(3, 2, 33), inputs.gaussian(0, 5, 4))
            .items(inputs.scattered(0, 9, 9, 16), inputs.scattered(0.01, 9, 10, 1025));
    cases.add(stressed ? codes.stressed() : codes.alsoSparse());
  }
}
