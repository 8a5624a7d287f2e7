package dev.ventral.engine.conformance;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.DenseSift;
import dev.ventral.engine.op.FilterBank;
import dev.ventral.engine.op.Gather;
import dev.ventral.engine.op.GatherAt;
import dev.ventral.engine.op.Nearest;
import dev.ventral.engine.op.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Cases of filter banks, nearest prototypes and dense SIFT. */
final class HmaxCases {
  /** Responses and descriptors lie from 0 to 1, and this is the accuracy promised for C1. */
  private static final Agreement UNIT_RANGE = Agreement.withinAbsolute(1e-4);

  private static final float BLACK = 1e-3f;

  private final Inputs inputs = new Inputs(7);
  private final List<Case> cases = new ArrayList<>();

  private HmaxCases() {}

  static List<Case> all() {
    HmaxCases all = new HmaxCases();
    all.filterBanks();
    all.nearestWindows();
    Stream.of(Nearest.Metric.values()).forEach(all::nearestRows);
    all.sift();
    return all.cases;
  }

  /** Returns the four orientations of S1, which have symmetries that an engine may use. */
  static Array gabors(int side) {
    double wavelength = side / 2.0;
    Array waves =
        Inputs.filled(
            index -> {
              double angle = Math.PI / 4 * new int[] {2, -1, 0, 1}[index / (side * side)];
              int x = index % side - side / 2;
              int y = index / side % side - side / 2;
              double u = x * Math.cos(angle) - y * Math.sin(angle);
              double v = x * Math.sin(angle) + y * Math.cos(angle);
              double bell = Math.exp(-(u * u + 0.09 * v * v) / (1.28 * wavelength * wavelength));
              return 4 * (x * x + y * y) > side * side
                  ? 0
                  : bell * Math.cos(2 * Math.PI * u / wavelength);
            },
            4,
            side * side);
    Conditioning unit = new Conditioning(true, Conditioning.Divisor.FLOORED_NORM, 1e-6f);
    return Runs.item(Runs.reference(), new Gather(Window.POINT, unit), waves)
        .get(0)
        .reshape(4, side, side);
  }

  private Array arbitrary(int filters, int side) {
    return inputs.unitRows(filters, side * side).reshape(filters, side, side);
  }

  /** White beside nearly black beside black: errors that follow the whole image fail here. */
  private Array brightAndDark(int height, int width) {
    float[] grain = inputs.uniform(height, width).data();
    return Inputs.filled(
        index -> {
          int x = index % width;
          return x < width / 5
              ? 1 - 0.1 * grain[index]
              : x < 3 * width / 4 ? 6e-4 * grain[index] : 0;
        },
        height,
        width,
        1);
  }

  private void filterBanks() {
    cases.add(
        new Case(
                "Gabors",
                new FilterBank(List.of(gabors(7), gabors(13), gabors(37)), BLACK),
                UNIT_RANGE)
            .items(inputs.picture(41, 58, 1), brightAndDark(40, 75), inputs.picture(8, 40, 1)));
    cases.add(
        new Case(
                "filters without symmetry",
                new FilterBank(List.of(arbitrary(1, 1), arbitrary(5, 3), arbitrary(12, 11)), BLACK),
                UNIT_RANGE)
            .items(inputs.picture(17, 33, 1), brightAndDark(14, 40), inputs.picture(0, 3, 1))
            .items(inputs.picture(12, 12, 1), inputs.picture(1, 1, 1))
            .stressed());
    cases.add(
        new Case("no floor", new FilterBank(List.of(gabors(5)), 0), UNIT_RANGE)
            .items(inputs.partlyFlat(9, 270, 1, 20, 0), inputs.gaussian(70, 9, 1)));
  }

  private static Case nearest(String name, Nearest op) {
    // The expanded square ‖w‖² − 2⟨w, p⟩ + ‖p‖² errs in proportion to its terms.
    Agreement squares =
        (inputs, expected, actual) ->
            Agreement.assertClose(
                actual.get(0),
                expected.get(0),
                index -> {
                  double distance = expected.get(0).data()[index];
                  double norm = Fit.norm(Fit.widened(op.prototypes().row(index)));
                  return Math.sqrt(distance * distance + 1e-5 * Math.pow(norm + distance, 2))
                      - distance;
                });
    boolean euclidean = op.metric() == Nearest.Metric.EUCLIDEAN;
    return new Case(name, op, euclidean ? squares : Agreement.withinAbsolute(2e-5));
  }

  private void nearestWindows() {
    Array[] bands = {inputs.uniform(18, 23, 4), inputs.uniform(7, 10, 4), inputs.uniform(3, 2, 4)};
    for (int[] size : new int[][] {{4, 81}, {8, 33}, {12, 16}, {16, 17}}) {
      int side = size[0];
      Array prototypes = inputs.uniform(size[1], 4 * side * side);
      Op cut = new GatherAt(Window.of(side, 1), Conditioning.NONE);
      float[] patch =
          Runs.item(Runs.reference(), cut, bands[0], Array.ofRows(new float[] {1, 2}))
              .get(0)
              .data();
      System.arraycopy(patch, 0, prototypes.data(), patch.length, patch.length);
      // A faint prototype is nearest to the windows that are mostly padding.
      for (int i = 0; i < patch.length; i++) {
        prototypes.data()[i] *= 0.05f;
      }
      Window padded = new Window(side, 1, side / 2 - 1, side / 2);
      cases.add(
          nearest("S2 of side " + side, new Nearest(prototypes, padded, Nearest.Metric.EUCLIDEAN))
              .item(bands)
              .item(bands[2], inputs.uniform(1, 1, 4), inputs.uniform(0, 3, 4)));
    }
    for (Window window : List.of(new Window(5, 1, 4, 0), new Window(16, 1, 7, 8))) {
      Array prototypes = inputs.uniform(40, window.side() * window.side());
      cases.add(
          nearest("long maps, " + window, new Nearest(prototypes, window, Nearest.Metric.EUCLIDEAN))
              .items(
                  inputs.uniform(9, 67, 1), inputs.uniform(53, 9, 1), inputs.uniform(10, 25, 1)));
    }
    for (Nearest.Metric metric : Nearest.Metric.values()) {
      for (Window window : List.of(Window.of(3, 1), new Window(3, 2, 2, 0), Window.of(8, 1))) {
        Array prototypes = inputs.unitRows(19, 3 * window.side() * window.side());
        Case maps =
            nearest(metric + ", " + window, new Nearest(prototypes, window, metric))
                .item(inputs.scattered(0.6, 9, 14, 3), inputs.uniform(10, 8, 3))
                .item(inputs.uniform(2, 2, 3), inputs.uniform(0, 9, 3));
        cases.add(window.stride() == 2 ? maps.stressed() : maps);
      }
    }
  }

  private void nearestRows(Nearest.Metric metric) {
    for (int[] size : new int[][] {{1, 1}, {15, 9}, {65, 128}, {257, 16}}) {
      Array prototypes = inputs.unitRows(size[0], size[1]);
      Case rows =
          nearest(
              "%s, %d prototypes of %d".formatted(metric, size[0], size[1]),
              new Nearest(prototypes, Window.POINT, metric));
      IntStream.of(1, 0, 7, 33, 257).forEach(count -> rows.item(inputs.unitRows(count, size[1])));
      cases.add(rows.items(prototypes, inputs.scattered(0.1, 3, 4, size[1])).alsoSparse());
    }
  }

  private void sift() {
    for (int[] size : new int[][] {{12, 2}, {16, 2}, {16, 8}, {4, 1}, {10, 3}, {32, 5}}) {
      int side = size[0];
      Case images =
          new Case(
                  "side %d, stride %d".formatted(side, size[1]),
                  new DenseSift(side, size[1]),
                  UNIT_RANGE)
              .items(inputs.picture(side + 9, side + 35, 1), inputs.picture(side, side, 1))
              .item(inputs.partlyFlat(side + 2, 2 * side + 17, 1, side + 9, 0.8))
              .items(inputs.picture(side - 1, 40, 1), inputs.picture(0, 0, 1))
              // Gradients along the axes and diagonals fall exactly on the bins.
              .item(Inputs.filled(i -> Math.abs(i % side - i / side) / 64.0, side + 4, side, 1))
              .item(Inputs.filled(i -> (side - i % side) / 64.0, side, side, 1));
      cases.add(size[1] == 8 ? images.stressed() : images);
    }
  }
}
