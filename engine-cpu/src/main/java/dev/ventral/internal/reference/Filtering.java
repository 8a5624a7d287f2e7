package dev.ventral.internal.reference;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.FilterBank;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.host.HostKernel;
import java.util.Arrays;
import java.util.List;

/** Patch-normalised filter banks. */
final class Filtering implements HostKernel {
  private final FilterBank op;

  Filtering(FilterBank op) {
    this.op = op;
  }

  @Override
  public List<Array> run(List<HostArray> inputs, List<Shape> outputs) {
    Array image = inputs.get(0).dense();
    return op.scales().stream().map(scale -> respond(image, scale)).toList();
  }

  private Array respond(Array image, Array scale) {
    int side = scale.shape().columns();
    int radius = side / 2;
    int height = image.shape().extent(0);
    int width = image.shape().extent(1);
    double[][] filters = Vectors.rows(scale.reshape(scale.shape().extent(0), side * side));
    Window centred = new Window(side, 1, radius, radius);
    Array responses = Array.zeros(image.shape().withColumns(filters.length));
    for (int y = radius + 1; y < height - radius; y++) {
      for (int x = radius + 1; x < width - radius; x++) {
        double[] patch = Windows.read(image, centred, Conditioning.NONE, y * width + x);
        double norm = Vectors.norm(patch);
        if (norm > op.floor()) {
          double[] response =
              Arrays.stream(Vectors.dots(filters, patch))
                  .map(dot -> Math.abs(dot) / norm)
                  .toArray();
          Vectors.store(response, responses, y * width + x);
        }
      }
    }
    return responses;
  }
}
