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
      for (int row = 0; row < down && least > 0; row++) {
        for (int column = 0; column < across; column++) {
          double squared = squaredUpTo(least, map, origin(row), origin(column));
          least = squared < least ? squared : least;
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
    int at = 0;
    for (int y = top; y < top + window.side(); y++) {
      for (int x = left; x < left + window.side(); x++) {
        boolean inside = y >= 0 && y < height && x >= 0 && x < width;
        for (int channel = 0; channel < channels; channel++) {
          double value = inside ? map.data()[(y * width + x) * channels + channel] : 0;
          double difference = value - prototype[at++];
          squared += difference * difference;
          if (squared >= bound) {
            return squared;
          }
        }
      }
    }
    return squared;
  }
}
