package dev.ventral.internal.hmp;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.SparseArray;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Flatten;
import dev.ventral.engine.op.Normalize;
import dev.ventral.engine.op.PoolPyramid;
import dev.ventral.layer.Explainable;
import dev.ventral.layer.Layer;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Transform;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Pools codes over coarse grids. Each feature is the maximum of one code, and points back to it.
 */
record PyramidLayer(List<Integer> grids) implements Layer, Explainable {
  @Override
  public Transform open(Map<String, Array> learned, Function<Op, Plan> planner) {
    List<Plan> plans =
        Stream.<Op>of(new PoolPyramid(grids), new Flatten(), new Normalize()).map(planner).toList();
    return (scope, inputs) -> {
      Tensor values = inputs.get(0).only();
      for (Plan plan : plans) {
        values = scope.apply(plan, values);
      }
      return Parts.of(values);
    };
  }

  @Override
  public List<Array> explain(Activations activations, List<Array> evidence) {
    SparseArray codes = activations.inputs().get(0).only().readSparse(0);
    Array shares = Array.zeros(codes.shape().withColumns(1));
    int[] winners = winners(codes);
    for (int feature = 0; feature < winners.length; feature++) {
      if (winners[feature] >= 0) {
        shares.data()[winners[feature]] += evidence.get(0).data()[feature];
      }
    }
    return List.of(shares);
  }

  /** Returns the position whose code is the maximum behind each feature, or −1 for none. */
  private int[] winners(SparseArray codes) {
    int down = codes.shape().extent(0);
    int across = codes.shape().extent(1);
    int atoms = codes.shape().columns();
    int[] winners = new int[new PoolPyramid(grids).cells() * 2 * atoms];
    float[] maxima = new float[winners.length];
    Arrays.fill(winners, -1);
    int firstCell = 0;
    for (int grid : grids) {
      for (int position = 0; position < down * across; position++) {
        int cell =
            firstCell
                + PoolPyramid.cellOf(position / across, down, grid) * grid
                + PoolPyramid.cellOf(position % across, across, grid);
        for (int entry = codes.starts()[position]; entry < codes.starts()[position + 1]; entry++) {
          float value = codes.values()[entry];
          int feature = (2 * cell + (value < 0 ? 1 : 0)) * atoms + codes.columns()[entry];
          if (Math.abs(value) > maxima[feature]) {
            maxima[feature] = Math.abs(value);
            winners[feature] = position;
          }
        }
      }
      firstCell += grid * grid;
    }
    return winners;
  }
}
