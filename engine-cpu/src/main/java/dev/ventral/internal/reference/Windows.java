package dev.ventral.internal.reference;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.Correlate;
import dev.ventral.engine.op.Gather;
import dev.ventral.engine.op.GatherAt;
import dev.ventral.engine.op.Nearest;
import dev.ventral.engine.op.Window;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Reads the windows of a map, and defines the operations that only need them one by one. */
final class Windows {
  private Windows() {}

  /** Returns one conditioned window, counting row by row over the grid of windows. */
  static double[] read(Array map, Window window, Conditioning conditioning, int index) {
    double[] vector =
        window.equals(Window.POINT) ? Vectors.row(map, index) : square(map, window, index);
    double mean = conditioning.centred() ? Arrays.stream(vector).average().orElse(0) : 0;
    Arrays.setAll(vector, i -> vector[i] - mean);
    double divisor = conditioning.divisorFor(Vectors.dot(vector, vector));
    Arrays.setAll(vector, i -> vector[i] / divisor);
    return vector;
  }

  static void gather(Gather op, List<Array> inputs, Array output) {
    for (int index = 0; index < output.shape().rows(); index++) {
      Vectors.store(read(inputs.get(0), op.window(), op.conditioning(), index), output, index);
    }
  }

  static void gatherAt(GatherAt op, List<Array> inputs, Array output) {
    Shape grid = op.window().over(inputs.get(0).shape());
    for (int position = 0; position < output.shape().rows(); position++) {
      int row = (int) inputs.get(1).get(position, 0);
      int column = (int) inputs.get(1).get(position, 1);
      if (row >= 0 && row < grid.extent(0) && column >= 0 && column < grid.extent(1)) {
        int index = row * grid.extent(1) + column;
        Vectors.store(read(inputs.get(0), op.window(), op.conditioning(), index), output, position);
      }
    }
  }

  static void correlate(Correlate op, List<Array> inputs, Array output) {
    double[][] filters = Vectors.rows(op.filters());
    for (int index = 0; index < output.shape().rows(); index++) {
      double[] window = read(inputs.get(0), op.window(), op.conditioning(), index);
      Vectors.store(Vectors.dots(filters, window), output, index);
    }
  }

  static void nearest(Nearest op, List<Array> inputs, Array output) {
    List<double[]> windows = new ArrayList<>();
    for (Array map : inputs) {
      for (int index = 0; index < op.window().over(map.shape()).rows(); index++) {
        windows.add(read(map, op.window(), Conditioning.NONE, index));
      }
    }
    if (windows.isEmpty()) {
      windows.add(new double[op.prototypes().shape().columns()]);
    }
    for (int index = 0; index < output.data().length; index++) {
      double[] prototype = Vectors.row(op.prototypes(), index);
      output.data()[index] =
          (float)
              windows.stream()
                  .mapToDouble(window -> distance(op.metric(), window, prototype))
                  .min()
                  .orElseThrow();
    }
  }

  private static double distance(Nearest.Metric metric, double[] window, double[] prototype) {
    if (metric == Nearest.Metric.INNER_PRODUCT) {
      return 1 - Vectors.dot(window, prototype);
    }
    double squared = 0;
    for (int i = 0; i < window.length; i++) {
      squared += (window[i] - prototype[i]) * (window[i] - prototype[i]);
    }
    return Math.sqrt(squared);
  }

  private static double[] square(Array map, Window window, int index) {
    int height = map.shape().extent(0);
    int width = map.shape().extent(1);
    int channels = map.shape().columns();
    int top = index / window.count(width) * window.stride() - window.padBefore();
    int left = index % window.count(width) * window.stride() - window.padBefore();
    double[] vector = new double[window.side() * window.side() * channels];
    int next = 0;
    for (int y = top; y < top + window.side(); y++) {
      for (int x = left; x < left + window.side(); x++) {
        boolean inside = y >= 0 && y < height && x >= 0 && x < width;
        for (int channel = 0; channel < channels; channel++) {
          vector[next++] = inside ? map.get(y * width + x, channel) : 0;
        }
      }
    }
    return vector;
  }
}
