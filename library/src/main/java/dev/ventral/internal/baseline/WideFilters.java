package dev.ventral.internal.baseline;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Concat;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.Correlate;
import dev.ventral.engine.op.GatherAt;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.layer.Positions;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Correlates a gray image with wide filters, padding with zeros to keep its size.
 *
 * <p>Each filter is cut into 3 × 3 blocks, which become the channels of a narrow filter over as
 * many shifted copies of the image. The sums are the same, but narrow filters fit the tiles on
 * which an engine takes its FFTs.
 */
final class WideFilters {
  private static final int CUTS = 3;
  private static final int BLOCKS = CUTS * CUTS;

  private final int side;
  private final int block;
  private final Plan correlation;

  /** Takes filters {@code [count, side, side]} of odd side. */
  WideFilters(Array filters, Function<Op, Plan> planner) {
    side = filters.shape().columns();
    block = (side + CUTS - 1) / CUTS;
    Array narrow = Array.zeros(Shape.of(filters.shape().extent(0), block * block * BLOCKS));
    for (int tap = 0; tap < filters.data().length; tap++) {
      int x = tap % side;
      int y = tap / side % side;
      int cell = (tap / side / side * block + y % block) * block + x % block;
      narrow.data()[cell * BLOCKS + y / block * CUTS + x / block] = filters.data()[tap];
    }
    correlation = planner.apply(new Correlate(narrow, Window.of(block, 1), Conditioning.NONE));
  }

  /** Takes {@code [h, w, 1]} and gives {@code [h, w, count]}. */
  Tensor correlate(Scope scope, Tensor image) {
    Tensor[] copies = new Tensor[BLOCKS];
    Arrays.setAll(copies, index -> shifted(scope, image, index / CUTS, index % CUTS));
    return scope.apply(correlation, scope.apply(new Concat(), copies));
  }

  private Tensor shifted(Scope scope, Tensor image, int down, int across) {
    List<Array> positions =
        image.shapes().stream()
            .map(
                shape ->
                    Positions.grid(seenBy(down, shape.extent(0)), seenBy(across, shape.extent(1))))
            .toList();
    return scope.apply(
        new GatherAt(Window.POINT, Conditioning.NONE), image, scope.upload(positions));
  }

  /** Returns the rows, or columns, that one cut of the filter passes over. Some are outside. */
  private int[] seenBy(int cut, int extent) {
    int first = cut * block - side / 2;
    return IntStream.range(first, first + extent + block - 1).toArray();
  }
}
