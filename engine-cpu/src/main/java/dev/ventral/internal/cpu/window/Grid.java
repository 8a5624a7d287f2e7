package dev.ventral.internal.cpu.window;

import dev.ventral.engine.Shape;
import dev.ventral.engine.op.Window;

/**
 * The windows of one input, numbered row by row. A matrix counts as a map one position wide.
 *
 * @param height of the map
 * @param width of the map
 * @param down the rows of windows
 * @param across the columns of windows
 */
public record Grid(Window window, int height, int width, int channels, int down, int across) {
  static Grid of(Window window, Shape input) {
    boolean point = window.equals(Window.POINT);
    int height = point ? input.rows() : input.extent(0);
    int width = point ? 1 : input.extent(1);
    return new Grid(
        window, height, width, input.columns(), window.count(height), window.count(width));
  }

  /** Returns the number of windows. */
  int count() {
    return down * across;
  }

  /** Returns the values in one window. */
  int length() {
    return window.side() * window.side() * channels;
  }

  /** Returns the map's row or column at which windows in this row or column of the grid start. */
  int origin(int index) {
    return index * window.stride() - window.padBefore();
  }
}
