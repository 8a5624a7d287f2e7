package dev.ventral.internal.reference;

import dev.ventral.engine.Array;
import dev.ventral.engine.op.Pool;
import dev.ventral.engine.op.PoolCells;
import dev.ventral.engine.op.PoolPyramid;
import dev.ventral.engine.op.Window;
import java.util.List;

/** Pooling over sliding windows, cells and pyramids. */
final class Pooling {
  private Pooling() {}

  static void sliding(Pool op, List<Array> maps, Array output) {
    Window window = op.window();
    int height = maps.get(0).shape().extent(0);
    int width = maps.get(0).shape().extent(1);
    int channels = output.shape().columns();
    for (int index = 0; index < output.shape().rows(); index++) {
      int top = index / window.count(width) * window.stride() - window.padBefore();
      int left = index % window.count(width) * window.stride() - window.padBefore();
      for (int channel = 0; channel < channels; channel++) {
        double pooled = Vectors.identity(op.reduction());
        for (Array map : maps) {
          for (int y = Math.max(top, 0); y < Math.min(top + window.side(), height); y++) {
            for (int x = Math.max(left, 0); x < Math.min(left + window.side(), width); x++) {
              pooled = Vectors.combine(op.reduction(), pooled, map.get(y * width + x, channel));
            }
          }
        }
        output.data()[index * channels + channel] = (float) pooled;
      }
    }
  }

  static void cells(PoolCells op, List<Array> inputs, Array output) {
    Array codes = inputs.get(0);
    int across = output.shape().extent(1);
    for (int y = 0; y + op.padding() < output.shape().extent(0) * op.side(); y++) {
      for (int x = 0; x + op.padding() < across * op.side(); x++) {
        int cell = (y + op.padding()) / op.side() * across + (x + op.padding()) / op.side();
        signedMax(codes, y * codes.shape().extent(1) + x, 1, output, cell);
      }
    }
  }

  static void pyramid(PoolPyramid op, List<Array> inputs, Array output) {
    Array codes = inputs.get(0);
    int height = codes.shape().extent(0);
    int width = codes.shape().extent(1);
    int firstCell = 0;
    for (int grid : op.grids()) {
      for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
          int cell =
              PoolPyramid.cellOf(y, height, grid) * grid + PoolPyramid.cellOf(x, width, grid);
          float scale = op.scaleFor(squares(codes, y * width + x));
          signedMax(codes, y * width + x, scale, output, firstCell + cell);
        }
      }
      firstCell += grid * grid;
    }
  }

  private static double squares(Array codes, int position) {
    double sum = 0;
    for (int atom = 0; atom < codes.shape().columns(); atom++) {
      sum += Math.pow(codes.get(position, atom), 2);
    }
    return sum;
  }

  private static void signedMax(Array codes, int position, float scale, Array pooled, int cell) {
    int atoms = codes.shape().columns();
    for (int atom = 0; atom < atoms; atom++) {
      float weight = scale * codes.get(position, atom);
      int at = 2 * atoms * cell + (weight < 0 ? atoms : 0) + atom;
      pooled.data()[at] = Math.max(pooled.data()[at], Math.abs(weight));
    }
  }
}
