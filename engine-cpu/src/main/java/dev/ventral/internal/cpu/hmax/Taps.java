package dev.ventral.internal.cpu.hmax;

import dev.ventral.engine.Array;
import dev.ventral.internal.cpu.core.Sizes;
import java.util.stream.IntStream;

/**
 * The filters of one scale, as taps that each weigh the sum of two pixels.
 *
 * <p>Even Gabors look the same when turned by half a circle, so opposite pixels share a tap, which
 * halves the work. Other filters pair each pixel with itself, at half the weight.
 */
final class Taps {
  /** The filters that are applied together. */
  static final int GROUP = 4;

  private final int side;
  private final int filters;
  private final boolean symmetric;
  private final float[][] weights;

  Taps(Array scale) {
    side = scale.shape().columns();
    filters = scale.shape().extent(0);
    int area = side * side;
    Array rows = scale.reshape(filters, area);
    symmetric =
        IntStream.range(0, filters * area)
            .allMatch(i -> rows.data()[i] == rows.get(i / area, area - 1 - i % area));
    weights = new float[Sizes.pieces(filters, GROUP)][count() * GROUP];
    for (int filter = 0; filter < filters; filter++) {
      for (int tap = 0; tap < count(); tap++) {
        weights[filter / GROUP][tap * GROUP + filter % GROUP] =
            rows.get(filter, tap) * (partner(tap) == tap ? 0.5f : 1);
      }
    }
  }

  int side() {
    return side;
  }

  int filters() {
    return filters;
  }

  /** Returns, tap by tap, the weights of the group of filters that starts with this one. */
  float[] weights(int firstFilter) {
    return weights[firstFilter / GROUP];
  }

  /**
   * Returns how far the two pixels of each tap lie from a patch's top left. They are spaced like
   * the weights, so that one index serves both.
   */
  int[] offsets(int stride) {
    int[] offsets = new int[count() * GROUP];
    for (int tap = 0; tap < count(); tap++) {
      offsets[tap * GROUP] = tap / side * stride + tap % side;
      offsets[tap * GROUP + 1] = partner(tap) / side * stride + partner(tap) % side;
    }
    return offsets;
  }

  private int count() {
    return symmetric ? side * side / 2 + 1 : side * side;
  }

  private int partner(int pixel) {
    return symmetric ? side * side - 1 - pixel : pixel;
  }
}
