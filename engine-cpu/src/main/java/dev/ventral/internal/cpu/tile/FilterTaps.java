package dev.ventral.internal.cpu.tile;

import dev.ventral.internal.cpu.core.Panels;
import dev.ventral.internal.cpu.core.Rows;

/**
 * Square filters at stride 1, seen one tap and one panel at a time.
 *
 * @param side the taps along each side
 * @param panels the filters {@code [m, side * side * channels]}, packed
 */
public record FilterTaps(int side, int channels, Panels panels) {
  /** Copies the taps of one channel and panel to the top left of a square of panel rows. */
  void copyTo(int panel, int channel, Rows square, int squareSide) {
    Rows source = panels.panel(panel);
    for (int y = 0; y < side; y++) {
      Rows taps =
          new Rows(
              source.data(),
              source.start(y * side * channels + channel),
              channels * source.stride());
      taps.copyTo(square.from(y * squareSide, 0), side, source.stride());
    }
  }
}
