package dev.ventral.internal.cpu.hmax;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.Window;
import java.util.List;

/**
 * Measures a prototype that nearly equals some window by subtracting the two, so that one cut from
 * the image gets a distance of exactly 0. Nearly every window is ruled out by its first values.
 */
final class CloseMatch {
  private final Window window;
  private final float[] prototype;

  CloseMatch(Window window, float[] prototype) {
    this.window = window;
    this.prototype = prototype;
  }

  /** Returns the least squared distance to any window, or {@code bound} if that is less. */
  double squaredDistance(List<HostArray> inputs, double bound) {
    double least = bound;
    for (HostArray input : inputs) {
      Shape shape = input.shape();
      Array map =
          shape.rank() == 3
              ? input.dense()
              : input.dense().reshape(shape.rows(), 1, shape.columns());
      int down = window.count(map.shape().extent(0));
      int across = window.count(map.shape().extent(1));
      for (int row = 0; row < down; row++) {
        for (int column = 0; column < across; column++) {
          least = Math.min(least, squaredUpTo(least, map, origin(row), origin(column)));
        }
      }
    }
    return least;
  }

  private int origin(int index) {
    return index * window.stride() - window.padBefore();
  }

  private double squaredUpTo(double bound, Array map, int top, int left) {
    int height = map.shape().extent(0);
    int width = map.shape().extent(1);
    int channels = map.shape().columns();
    double squared = 0;
    for (int cell = 0; cell < window.side() * window.side() && squared < bound; cell++) {
      int y = top + cell / window.side();
      int x = left + cell % window.side();
      boolean inside = y >= 0 && y < height && x >= 0 && x < width;
      for (int channel = 0; channel < channels && squared < bound; channel++) {
        double value = inside ? map.data()[(y * width + x) * channels + channel] : 0;
        double difference = value - prototype[cell * channels + channel];
        squared += difference * difference;
      }
    }
    return squared;
  }
}
