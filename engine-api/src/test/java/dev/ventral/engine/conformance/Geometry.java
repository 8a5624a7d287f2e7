package dev.ventral.engine.conformance;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.Window;
import java.util.List;

/**
 * The windows of a layer of M-HMP, and small inputs for them.
 *
 * @param sparsity that of the published layer
 */
record Geometry(
    String name, Window window, Conditioning conditioning, int sparsity, List<Array> maps) {
  static final Conditioning CONTRAST =
      new Conditioning(false, Conditioning.Divisor.FLOORED_NORM, 0.1f);
  static final Conditioning SOFT = new Conditioning(true, Conditioning.Divisor.SOFT_NORM, 0.1f);

  /** The floor that keeps image layers from coding rounding noise. */
  static final float FLOOR = 1e-12f;

  static List<Geometry> ofHmp() {
    Inputs inputs = new Inputs(3);
    return List.of(
        pixels(5, 1, inputs.partlyFlat(21, 64, 1, 9, 0.7), inputs.picture(5, 6, 1)),
        pixels(10, 1, inputs.partlyFlat(28, 27, 1, 11, 1), inputs.picture(9, 30, 1)),
        pixels(16, 2, inputs.partlyFlat(39, 64, 3, 20, 0.9), inputs.picture(17, 16, 3)),
        pixels(36, 4, inputs.partlyFlat(53, 64, 3, 41, 1), inputs.picture(66, 38, 3)),
        cells(4, inputs.cells(0.29, 11, 14, 30), inputs.cells(0.29, 4, 5, 30)),
        cells(3, inputs.cells(0.04, 9, 10, 130), inputs.cells(0.04, 2, 7, 130)));
  }

  static Conditioning centredPatch(int length) {
    return new Conditioning(true, Conditioning.Divisor.CONSTANT, (float) Math.sqrt(length));
  }

  int length() {
    return window.over(maps.get(0).shape()).columns();
  }

  /** Returns the case of an operation over these windows. */
  Case caseOf(Op op, Agreement agreement) {
    Case made = new Case(name, op, agreement).items(maps.toArray(Array[]::new));
    return conditioning.centred() ? made : made.alsoSparse();
  }

  private static Geometry pixels(int side, int stride, Array... images) {
    int channels = images[0].shape().columns();
    return new Geometry(
        "%d × %d × %d pixels at stride %d".formatted(side, side, channels, stride),
        Window.of(side, stride),
        centredPatch(side * side * channels),
        5,
        List.of(images));
  }

  private static Geometry cells(int side, Array... maps) {
    return new Geometry(
        "%d × %d cells".formatted(side, side), Window.of(side, 1), CONTRAST, 10, List.of(maps));
  }
}
