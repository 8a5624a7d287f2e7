package dev.ventral.internal.classify;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.MatMul;
import dev.ventral.internal.sparse.Workspace;
import dev.ventral.job.Job;
import dev.ventral.layer.Rows;

/** The inner products of feature vectors, summed on an engine over blocks read from disk. */
public final class GramMatrix {
  private static final int TILE = 4096;
  private static final int COLUMNS_AT_ONCE = 4096;

  private GramMatrix() {}

  /**
   * Returns the Gram matrix of the columns from {@code from} up to but not including {@code to}.
   */
  public static float[][] of(Rows rows, int from, int to, Engine engine, Job job) {
    int count = rows.count();
    float[][] gram = new float[count][count];
    int tiles = (count + TILE - 1) / TILE;
    long total = (long) tiles * (tiles + 1) / 2 * (to - from);
    long done = 0;
    for (int top = 0; top < count; top += TILE) {
      for (int left = 0; left <= top; left += TILE) {
        try (Scope scope = engine.newScope()) {
          Tensor sum = null;
          for (int column = from; column < to; column += COLUMNS_AT_ONCE) {
            job.report("comparing features", done, total);
            int end = Math.min(to, column + COLUMNS_AT_ONCE);
            try (Workspace work = new Workspace(scope)) {
              Tensor upper = work.upload(rows.block(top, Math.min(count, top + TILE), column, end));
              Tensor lower =
                  left == top ? upper : work.upload(rows.block(left, left + TILE, column, end));
              sum =
                  Workspace.accumulate(scope, sum, scope.apply(MatMul.ROWS_BY_ROWS, upper, lower));
            }
            done += end - column;
          }
          if (sum != null) {
            place(sum.read(0), gram, top, left);
          }
        }
      }
    }
    job.report("comparing features", total, total);
    return gram;
  }

  private static void place(Array tile, float[][] gram, int top, int left) {
    int width = tile.shape().columns();
    for (int row = 0; row < tile.shape().rows(); row++) {
      System.arraycopy(tile.data(), row * width, gram[top + row], left, width);
      for (int column = 0; left != top && column < width; column++) {
        gram[left + column][top + row] = tile.data()[row * width + column];
      }
    }
  }
}
