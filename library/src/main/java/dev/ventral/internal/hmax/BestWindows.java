package dev.ventral.internal.hmax;

import dev.ventral.engine.Array;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.Correlate;
import dev.ventral.engine.op.GatherAt;
import dev.ventral.engine.op.Nearest;
import dev.ventral.engine.op.Reduce;
import dev.ventral.engine.op.Reduction;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.layer.Evidence;
import dev.ventral.internal.layer.Positions;
import dev.ventral.internal.sparse.Workspace;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds where each prototype of a set matches one image best, which {@link Nearest} does not say.
 */
final class BestWindows {
  private record Match(double distance, int part, int row, int column) {}

  private final Array prototypes;
  private final Window window;
  private final Nearest.Metric metric;
  private final @Nullable Match[] best;

  BestWindows(Array set, Window window, Nearest.Metric metric) {
    int count = set.shape().extent(0);
    this.prototypes = set.reshape(count, set.data().length / count);
    this.window = window;
    this.metric = metric;
    this.best = new Match[count];
  }

  /** Searches a map at some cells {@code [n, 2]}, or at all of them. */
  void search(Scope scope, int part, Tensor map, @Nullable Tensor cells) {
    Shape shape = map.shapes().get(0);
    try (Workspace work = new Workspace(scope)) {
      Tensor places =
          cells != null
              ? cells
              : work.upload(
                  Positions.grid(
                      IntStream.range(0, shape.extent(0)).toArray(),
                      IntStream.range(0, shape.extent(1)).toArray()));
      Tensor windows = work.apply(new GatherAt(window, Conditioning.NONE), map, places);
      Array products = work.apply(Correlate.rowsWith(prototypes), windows).read(0);
      Tensor squares = work.apply(Binary.MULTIPLY, windows, windows);
      float[] energies =
          work.apply(new Reduce(Reduction.SUM, Reduce.Axis.COLUMNS), squares).read(0).data();
      float[] at = places.read(0).data();
      for (int place = 0; place < energies.length; place++) {
        // A prototype's own norm is the same at every place, so it cannot change the order.
        double energy = metric == Nearest.Metric.EUCLIDEAN ? energies[place] : 0;
        for (int prototype = 0; prototype < best.length; prototype++) {
          double distance = energy - 2.0 * products.data()[place * best.length + prototype];
          Match old = best[prototype];
          if (old == null || distance < old.distance) {
            best[prototype] =
                new Match(distance, part, (int) at[2 * place], (int) at[2 * place + 1]);
          }
        }
      }
    }
  }

  /** Takes each prototype's share in turn, and spreads it over the cells of its best window. */
  void spread(FloatBuffer shares, List<Array> byPart) {
    for (Match match : best) {
      float share = shares.get();
      if (match != null) {
        Evidence.spread(
            share,
            match.row - window.padBefore(),
            match.column - window.padBefore(),
            window.side(),
            window.side(),
            byPart.get(match.part));
      }
    }
  }
}
