package dev.ventral.engine.conformance;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.Correlate;
import dev.ventral.engine.op.Gather;
import dev.ventral.engine.op.GatherAt;
import dev.ventral.engine.op.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Cases of gathering and correlating windows. */
final class WindowCases {
  private static final List<Window> WINDOWS =
      List.of(Window.POINT, Window.of(3, 1), Window.of(2, 3), new Window(4, 2, 1, 3));
  private static final List<Conditioning> CONDITIONINGS =
      List.of(Conditioning.NONE, Geometry.centredPatch(9), Geometry.CONTRAST, Geometry.SOFT);

  /** Centring cancels digits, so errors follow the pixels, which are near 1, and not the result. */
  private static final Agreement CENTRED = Agreement.withinAbsolute(1e-5);

  private final Inputs inputs = new Inputs(4);
  private final List<Case> cases = new ArrayList<>();

  private WindowCases() {}

  static List<Case> all() {
    WindowCases all = new WindowCases();
    for (Window window : WINDOWS) {
      CONDITIONINGS.forEach(conditioning -> all.smallMaps(window, conditioning));
    }
    all.rows();
    all.layers();
    return all.cases;
  }

  private void smallMaps(Window window, Conditioning conditioning) {
    String name = window + ", " + conditioning;
    Array[] maps = {
      inputs.cells(0.5, 9, 12, 3),
      inputs.uniform(3, 35, 3),
      inputs.uniform(1, 1, 3),
      inputs.uniform(0, 5, 3)
    };
    Agreement copied = conditioning.equals(Conditioning.NONE) ? Agreement.EXACT : CENTRED;
    Array filters = inputs.unitRows(17, 3 * window.side() * window.side());
    Case at = new Case(name, new GatherAt(window, conditioning), copied);
    for (Array map : maps) {
      at.item(map, Array.ofRows(new float[][] {{0, 0}, {2, 3}, {0, 11}, {-1, 0}, {0, 99}, {2, 3}}));
    }
    at.item(maps[0], Inputs.filled(index -> index * 7 % 11, 3, 11, 2));
    at.item(maps[0], inputs.uniform(0, 2));

    boolean stressed = window.padAfter() > 0 && conditioning.equals(Geometry.SOFT);
    Stream.of(
            new Case(name, new Gather(window, conditioning), copied).items(maps),
            new Case(name, new Correlate(filters, window, conditioning), CENTRED).items(maps),
            at)
        .forEach(made -> cases.add(stressed ? made.stressed() : made.alsoSparse()));
  }

  private void rows() {
    for (int[] size : new int[][] {{1, 1}, {15, 33}, {16, 8}, {81, 7}, {129, 257}}) {
      Op op = Correlate.rowsWith(inputs.gaussian(size[0], size[1]));
      Case rows = new Case("%d filters of %d".formatted(size[0], size[1]), op, Agreement.SUMMED);
      IntStream.of(1, 0, 5, 33).forEach(count -> rows.item(inputs.scattered(0.7, count, size[1])));
      cases.add(rows.alsoSparse());
    }
  }

  private void layers() {
    for (Geometry layer : Geometry.ofHmp()) {
      Array filters = inputs.unitRows(20, layer.length());
      cases.add(
          layer.caseOf(new Correlate(filters, layer.window(), layer.conditioning()), CENTRED));
      cases.add(
          new Case(layer.name(), new GatherAt(layer.window(), layer.conditioning()), CENTRED)
              .item(layer.maps().get(0), Inputs.filled(index -> index * 3 % 5, 9, 2))
              .alsoSparse());
    }
    // The filtering of V1-like features: one channel, large filters, and the size kept.
    Op keepingSize =
        new Correlate(inputs.unitRows(6, 15 * 15), new Window(15, 1, 7, 7), Conditioning.NONE);
    cases.add(
        new Case("padded to keep the size", keepingSize, Agreement.SUMMED)
            .items(inputs.picture(19, 34, 1), inputs.picture(4, 3, 1)));
  }
}
