package dev.ventral.internal.classify;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.MatMul;
import dev.ventral.internal.sparse.Workspace;
import dev.ventral.job.Job;
import dev.ventral.layer.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Takes the inner products of feature vectors, and then weighted sums of them, on an engine and in
 * blocks read from disk. An accelerator with room keeps the blocks, so each crosses the bus once.
 */
public final class GramMatrix implements AutoCloseable {
  private static final int TILE = 4096;
  private static final int COLUMNS_AT_ONCE = 4096;

  private final Rows rows;
  private final Job job;
  private final Scope scope;
  private final boolean keepsBlocks;
  private final Map<List<Integer>, Tensor> kept = new HashMap<>();

  GramMatrix(Rows rows, Engine engine, Job job) {
    this.rows = rows;
    this.job = job;
    this.keepsBlocks =
        engine.isAccelerator()
            && (long) Float.BYTES * rows.count() * rows.length()
                    + bytesToSum(Math.min(rows.count(), TILE), rows.length())
                < (engine.budgetBytes() - engine.liveBytes()) / 2;
    this.scope = engine.newScope();
  }

  /** Returns the inner product of every row with every row. */
  public static float[][] of(Rows rows, Engine engine, Job job) {
    try (GramMatrix matrix = new GramMatrix(rows, engine, job)) {
      return matrix.sum();
    }
  }

  /** Returns the bytes of the matrix, three tiles of its sum, and two blocks of features. */
  static long bytesToSum(long count, int length) {
    long tile = Math.min(count, TILE);
    return Float.BYTES
        * (count * count + 3 * tile * tile + 2 * tile * Math.min(length, COLUMNS_AT_ONCE));
  }

  /** Returns the inner product of every row with every row. */
  float[][] sum() {
    int count = rows.count();
    float[][] gram = new float[count][count];
    int tiles = (count + TILE - 1) / TILE;
    long total = (long) tiles * (tiles + 1) / 2 * rows.length();
    long done = 0;
    for (int top = 0; top < count; top += TILE) {
      for (int left = 0; left <= top; left += TILE, done += rows.length()) {
        Tensor sum = null;
        for (int column = 0; column < rows.length(); column += COLUMNS_AT_ONCE) {
          job.report("comparing features", done + column, total);
          try (Workspace work = new Workspace(scope)) {
            Tensor upper = block(work, top, column);
            Tensor lower = left == top ? upper : block(work, left, column);
            sum =
                Workspace.accumulate(
                    scope, sum, scope.apply(MatMul.ROWS_BY_ROWS.exactly(), upper, lower));
          }
        }
        try (Tensor tile = Objects.requireNonNull(sum)) {
          place(tile.read(0), gram, top, left);
        }
      }
    }
    job.report("comparing features", total, total);
    return gram;
  }

  /** Returns Σ βᵢxᵢ over the rows x, for each list of factors β. */
  Array combine(float[][] factors) {
    int length = rows.length();
    Array sums = Array.zeros(Shape.of(factors.length, length));
    try (Workspace all = new Workspace(scope)) {
      List<Tensor> byTile = new ArrayList<>();
      for (int top = 0; top < rows.count(); top += TILE) {
        byTile.add(all.upload(columns(factors, top, Math.min(rows.count(), top + TILE))));
      }
      List<Tensor> pieces = new ArrayList<>();
      for (int column = 0; column < length; column += COLUMNS_AT_ONCE) {
        job.checkCancelled();
        Tensor sum = null;
        for (int tile = 0; tile < byTile.size(); tile++) {
          try (Workspace work = new Workspace(scope)) {
            Tensor x = block(work, tile * TILE, column);
            sum =
                Workspace.accumulate(
                    scope, sum, scope.apply(MatMul.PLAIN.exactly(), byTile.get(tile), x));
          }
        }
        pieces.add(all.hold(Objects.requireNonNull(sum)));
      }
      int column = 0;
      for (List<Array> piece : scope.read(pieces)) {
        int width = piece.get(0).shape().columns();
        for (int row = 0; row < factors.length; row++) {
          System.arraycopy(
              piece.get(0).data(), row * width, sums.data(), row * length + column, width);
        }
        column += width;
      }
    }
    return sums;
  }

  @Override
  public void close() {
    scope.close();
  }

  private Tensor block(Workspace work, int top, int column) {
    return keepsBlocks
        ? kept.computeIfAbsent(List.of(top, column), any -> scope.upload(read(top, column)))
        : work.upload(read(top, column));
  }

  private Array read(int top, int column) {
    return rows.block(
        top,
        Math.min(rows.count(), top + TILE),
        column,
        Math.min(rows.length(), column + COLUMNS_AT_ONCE));
  }

  private static Array columns(float[][] matrix, int from, int to) {
    return Array.ofRows(
        Arrays.stream(matrix)
            .map(row -> Arrays.copyOfRange(row, from, to))
            .toArray(float[][]::new));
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
