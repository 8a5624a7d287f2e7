package dev.ventral.internal.cpu.window;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.Correlate;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.cpu.core.CpuResources;
import dev.ventral.internal.cpu.core.Panels;
import dev.ventral.internal.cpu.core.Rows;
import dev.ventral.internal.cpu.core.Sizes;
import dev.ventral.internal.cpu.tile.FilterTaps;

/**
 * Turns a correlation at stride s into one at stride 1: each s × s block of positions, in the map
 * and in the filters, becomes one position with s² times the channels.
 *
 * @param taps the blocks along each side of a filter
 * @param channels of a block
 */
record Phases(Window window, int taps, int channels) {
  static Phases of(Correlate op) {
    Window window = op.window();
    int stride = window.stride();
    int mapChannels = op.filters().shape().columns() / (window.side() * window.side());
    return new Phases(window, Sizes.pieces(window.side(), stride), mapChannels * stride * stride);
  }

  /** Returns the filters as blocks. Centring them is the same as centring every window. */
  FilterTaps ofFilters(CpuResources cpu, Correlate op) {
    int count = op.filters().shape().rows();
    int length = op.filters().shape().columns();
    Shape square = Shape.of(window.side(), window.side(), length / (window.side() * window.side()));
    Array blocks = Array.zeros(Shape.of(count, taps * taps * channels));
    for (int index = 0; index < count; index++) {
      float[] filter = op.filters().row(index);
      if (op.conditioning().centred()) {
        double mean = cpu.arithmetic().sum(filter, 0, length) / length;
        cpu.arithmetic().shiftAndScale(filter, 0, length, (float) -mean, 1);
      }
      copy(Array.of(square, filter), 0, taps, taps, blocks.data(), Rows.of(blocks).start(index));
    }
    return new FilterTaps(taps, channels, new Panels(cpu, blocks));
  }

  /** Returns the padded map as {@code [height, width, channels]} blocks, with zeros beyond it. */
  Array ofMap(HostArray map, int height, int width) {
    Array blocks = Array.zeros(Shape.of(height, width, channels));
    copy(map, window.padBefore(), height, width, blocks.data(), 0);
    return blocks;
  }

  private void copy(HostArray map, int pad, int height, int width, float[] out, int at) {
    int stride = window.stride();
    int mapWidth = map.shape().extent(1);
    int mapChannels = map.shape().columns();
    int endY = Math.min(pad + map.shape().extent(0), height * stride);
    int endX = Math.min(pad + mapWidth, width * stride);
    for (int y = pad; y < endY; y++) {
      int rowAt = at + y / stride * width * channels + y % stride * stride * mapChannels;
      for (int x = pad, run; x < endX; x += run) {
        run = stride == 1 ? endX - x : Math.min(stride - x % stride, endX - x);
        int to = rowAt + x / stride * channels + x % stride * mapChannels;
        WindowReader.copyPositions(map, (y - pad) * mapWidth + x - pad, run, out, to);
      }
    }
  }
}
