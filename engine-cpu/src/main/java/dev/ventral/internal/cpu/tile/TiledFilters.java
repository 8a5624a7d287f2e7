package dev.ventral.internal.cpu.tile;

import dev.ventral.engine.Array;
import dev.ventral.internal.cpu.core.Rows;

/**
 * Filters transformed for one fast algorithm, which correlates them with tiles of a map at stride
 * 1. Thread-safe.
 */
public interface TiledFilters {
  /** Returns the positions along the side of a tile. */
  int side();

  /** Returns the share of a tile's energy below which a window is lost in its rounding. */
  double resolution();

  /** Returns how many tiles should be correlated together. */
  int groupSize();

  /**
   * Writes the products of each window of some tiles with all filters, tile after tile and row by
   * row. It may overwrite {@link #side}² rows more.
   *
   * @param map {@code [height, width, channels]}
   * @param corners the top left position of each tile, counted row by row
   */
  void correlate(Array map, int[] corners, Rows products);
}
