package dev.ventral.internal.hmp;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.SparseArray;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.Flatten;
import dev.ventral.engine.op.Normalize;
import dev.ventral.engine.op.PoolPyramid;
import dev.ventral.layer.Explainable;
import dev.ventral.layer.Layer;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Transform;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Pools codes over coarse grids, from all the parts of its input together. Each feature is the
 * maximum of one code, and points back to it.
 */
record PyramidLayer(PoolPyramid pyramid) implements Layer, Explainable {
  @Override
  public Transform open(Map<String, Array> learned, Function<Op, Plan> planner) {
    Plan pool = planner.apply(pyramid);
    Plan flatten = planner.apply(new Flatten());
    Plan normalize = planner.apply(new Normalize());
    return (scope, inputs) -> {
      Tensor maxima =
          inputs.get(0).tensors().stream()
              .map(codes -> scope.apply(pool, codes))
              .reduce((some, others) -> scope.apply(Binary.MAX, some, others))
              .orElseThrow();
      return Parts.of(scope.apply(normalize, scope.apply(flatten, maxima)));
    };
  }

  @Override
  public List<Array> explain(Activations activations, List<Array> evidence) {
    float[] features = evidence.get(0).data();
    Winner[] winners = new Winner[features.length];
    List<Array> shares = new ArrayList<>();
    for (Tensor part : activations.inputs().get(0).tensors()) {
      SparseArray codes = part.readSparse(0);
      compete(codes, shares.size(), winners);
      shares.add(Array.zeros(codes.shape().withColumns(1)));
    }
    for (int feature = 0; feature < winners.length; feature++) {
      Winner winner = winners[feature];
      if (winner != null) {
        shares.get(winner.part).data()[winner.position] += features[feature];
      }
    }
    return shares;
  }

  /** The code whose weight is the largest yet for a feature. */
  private record Winner(int part, int position, float weight) {}

  private void compete(SparseArray codes, int part, Winner[] winners) {
    int down = codes.shape().extent(0);
    int across = codes.shape().extent(1);
    int atoms = codes.shape().columns();
    for (int position = 0; position < down * across; position++) {
      int from = codes.starts()[position];
      int to = codes.starts()[position + 1];
      float scale =
          pyramid.scaleFor(
              IntStream.range(from, to)
                  .mapToDouble(entry -> Math.pow(codes.values()[entry], 2))
                  .sum());
      int firstCell = 0;
      for (int grid : pyramid.grids()) {
        int cell =
            firstCell
                + PoolPyramid.cellOf(position / across, down, grid) * grid
                + PoolPyramid.cellOf(position % across, across, grid);
        for (int entry = from; entry < to; entry++) {
          float value = scale * codes.values()[entry];
          int feature = (2 * cell + (value < 0 ? 1 : 0)) * atoms + codes.columns()[entry];
          if (Math.abs(value) > (winners[feature] == null ? 0 : winners[feature].weight)) {
            winners[feature] = new Winner(part, position, Math.abs(value));
          }
        }
        firstCell += grid * grid;
      }
    }
  }
}
