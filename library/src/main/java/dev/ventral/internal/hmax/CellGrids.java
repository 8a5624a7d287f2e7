package dev.ventral.internal.hmax;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.internal.layer.Positions;
import java.util.List;
import java.util.stream.Stream;

/**
 * Where the cells of a descriptor's maps lie in the image. Along either axis, a point p pixels from
 * the edge belongs to cell ⌊(p − offset) / stride⌋. A list's last entry serves all later parts.
 */
record CellGrids(List<Integer> strides, List<Integer> offsets) {
  /**
   * Returns the distinct cells {@code [n, 2]} of the regions' centres, or of the image's centre.
   */
  Array cellsOf(List<Region> regions, Shape image, int part, Shape map) {
    check(part, image.extent(0), map.extent(0));
    check(part, image.extent(1), map.extent(1));
    Stream<Region> centres =
        regions.isEmpty() ? Stream.of(Region.centreOf(image)) : regions.stream();
    List<List<Integer>> cells =
        centres
            .map(
                region ->
                    List.of(
                        cell(part, region.y(), map.extent(0)),
                        cell(part, region.x(), map.extent(1))))
            .distinct()
            .toList();
    return Positions.of(cells.size(), i -> cells.get(i).get(0), i -> cells.get(i).get(1));
  }

  /** Returns an image side at which a part has this many cells. */
  int pixelsFor(int part, int cells) {
    return cells * of(strides, part) + 2 * of(offsets, part);
  }

  private int cell(int part, double pixel, int cells) {
    int cell = (int) Math.floor((pixel + 0.5 - of(offsets, part)) / of(strides, part));
    return Math.min(Math.max(cell, 0), cells - 1);
  }

  /** Catches a descriptor that was changed without the settings that place it. */
  private void check(int part, int pixels, int cells) {
    int stride = of(strides, part);
    if (cells > 0 && (pixelsFor(part, cells + 1) <= pixels || (cells - 1) * stride >= pixels)) {
      throw new IllegalArgumentException(
          "part %d has %d cells over %d pixels, which stride %d and offset %d cannot place; set strides and offsets to the descriptor's"
              .formatted(part, cells, pixels, stride, of(offsets, part)));
    }
  }

  private static int of(List<Integer> values, int part) {
    return values.get(Math.min(part, values.size() - 1));
  }
}
