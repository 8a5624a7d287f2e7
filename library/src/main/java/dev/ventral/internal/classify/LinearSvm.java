package dev.ventral.internal.classify;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.MatMul;
import dev.ventral.internal.io.HeapBudget;
import dev.ventral.internal.layer.HostRows;
import dev.ventral.internal.layer.RowPool;
import dev.ventral.internal.sparse.Draw;
import dev.ventral.internal.sparse.Workspace;
import dev.ventral.job.Job;
import dev.ventral.job.Progress;
import dev.ventral.layer.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * Trains a one-versus-rest SVM with a squared loss: on the Gram matrix of all rows while they are
 * few, and otherwise on random blocks of rows streamed from disk, each solved on its own Gram
 * matrix. The number of rows alone picks the route, so the heap never changes a result.
 */
final class LinearSvm {
  /** A heap of 2 GB has room for their Gram matrix, under either loss. */
  private static final int MOST_GRAM_ROWS = 12_288;

  private static final int BLOCK_VALUES = 1 << 24;
  private static final int MOST_BLOCK_ROWS = 512;
  private static final int PASSES_PER_BLOCK = 10;
  private static final int MAX_EPOCHS = 300;
  private static final double STREAMING_TOLERANCE = 0.02;

  /** Held-out scores only fit a few numbers, so they need not be as exact. */
  private static final double STREAMING_FOLD_TOLERANCE = 0.1;

  private final Rows rows;
  private final Examples examples;
  private final int classes;
  private final Loss loss;
  private final float bias;
  private final Engine engine;
  private final Job job;

  /**
   * The scores Wx + b, and what they are on rows that took no part in them.
   *
   * @param weights {@code [classes, length]}
   * @param offsets {@code [1, classes]}
   */
  record Solution(Array weights, Array offsets, HeldOut heldOut) {}

  LinearSvm(Rows rows, Examples examples, Loss loss, float bias, Engine engine, Job job) {
    this.rows = rows;
    this.examples = examples;
    this.classes = examples.classes();
    this.loss = loss;
    this.bias = bias;
    this.engine = engine;
    this.job = job;
    HeapBudget.require(
        4L * classes * (3L * rows.length() + 2L * rows.count()),
        "a classifier of %d classes and %d features".formatted(classes, rows.length()));
  }

  Solution solve() {
    return rows.count() <= MOST_GRAM_ROWS
        ? solveOnGram()
        : solveStreaming(Math.max(16, Math.min(MOST_BLOCK_ROWS, BLOCK_VALUES / rows.length())));
  }

  /** Returns every row's leave-one-out scores, if they have a closed form. */
  Optional<HeldOut> leaveOneOut() {
    if (loss.hinged() || rows.count() > MOST_GRAM_ROWS) {
      return Optional.empty();
    }
    requireRoomForGram();
    return Optional.of(
        new LeastSquares(withBias(GramMatrix.of(rows, engine, job)), examples, loss.ridge())
            .leaveOneOut());
  }

  private void requireRoomForGram() {
    long count = rows.count();
    // Least squares has a float64 copy outside the heap, which JavaCPP limits to the heap's size.
    HeapBudget.require(
        Math.max(
            GramMatrix.bytesToSum(rows.count(), rows.length()),
            loss.hinged() ? 0 : Double.BYTES * count * count),
        "a linear classifier on %d images".formatted(count));
  }

  Solution solveOnGram() {
    requireRoomForGram();
    try (GramMatrix products = new GramMatrix(rows, engine, job)) {
      float[][] gram =
          withBias(
              rows instanceof RowPool.Selection selection
                  ? selection.gram(this::gramOfPool)
                  : products.sum());
      float[][] duals;
      HeldOut heldOut;
      if (loss.hinged()) {
        duals = DualDescent.solve(gram, examples.labels(), classes, loss, job);
        heldOut = DualDescent.holdOut(gram, examples, loss, duals, job);
      } else {
        LeastSquares fit = new LeastSquares(gram, examples, loss.ridge());
        duals = fit.duals();
        heldOut = fit.leaveOneOut();
      }
      float[] offsets = new float[classes];
      addOffsets(offsets, duals);
      return new Solution(products.combine(duals), Array.ofRows(offsets), heldOut);
    }
  }

  /** Trains without one fold and scores it, then goes on from there with all the rows. */
  Solution solveStreaming(int blockRows) {
    try (Scope scope = engine.newScope()) {
      Streaming state = new Streaming(scope, blockRows);
      HeldOut heldOut =
          HeldOut.inFolds(
              examples,
              1,
              job,
              (training, test) -> {
                state.settle("calibrating the classifier", training, STREAMING_FOLD_TOLERANCE);
                return state.score(test);
              });
      int[] all = IntStream.range(0, rows.count()).toArray();
      if (state.settle("training the classifier", all, STREAMING_TOLERANCE)
          > 10 * STREAMING_TOLERANCE) {
        DualDescent.warnUnsettled(MAX_EPOCHS);
      }
      return new Solution(state.weights.read(0), Array.ofRows(state.offsets), heldOut);
    }
  }

  private float[][] gramOfPool(Rows pool) {
    HeapBudget.require(
        GramMatrix.bytesToSum(pool.count(), pool.length()),
        "evaluating a linear classifier on %d images".formatted(pool.count()));
    return GramMatrix.of(pool, engine, job);
  }

  private float[][] withBias(float[][] gram) {
    for (float[] row : gram) {
      for (int j = 0; bias != 0 && j < row.length; j++) {
        row[j] += bias * bias;
      }
    }
    return gram;
  }

  private void addOffsets(float[] offsets, float[][] duals) {
    for (int label = 0; label < classes; label++) {
      double sum = 0;
      for (float beta : duals[label]) {
        sum += beta;
      }
      offsets[label] += (float) (sum * bias * bias);
    }
  }

  private static float[][] split(Array matrix) {
    return IntStream.range(0, matrix.shape().rows()).mapToObj(matrix::row).toArray(float[][]::new);
  }

  /** The streaming route's solution so far. The weights stay on the engine. */
  private final class Streaming {
    private final Scope scope;
    private final int blockRows;
    private final RandomGenerator random = job.random("classifier", -1);
    private final float[][] duals = new float[classes][rows.count()];
    private final float[] offsets = new float[classes];
    private Tensor weights;

    Streaming(Scope scope, int blockRows) {
      this.scope = scope;
      this.blockRows = blockRows;
      this.weights = scope.upload(Array.zeros(Shape.of(classes, rows.length())));
    }

    /** Passes over some rows until they are optimal, and returns the last pass's violation. */
    double settle(String stage, int[] order, double tolerance) {
      double violation = Double.POSITIVE_INFINITY;
      for (int epoch = 1; epoch <= MAX_EPOCHS && violation > tolerance; epoch++) {
        Draw.shuffle(order, random);
        violation = 0;
        for (int from = 0; from < order.length; from += blockRows) {
          violation = Math.max(violation, improve(block(order, from)));
        }
        job.report(
            new Progress(
                stage, epoch, -1, String.format(Locale.ROOT, "violation %.3f", violation)));
      }
      return violation;
    }

    List<float[]> score(int[] test) {
      List<float[]> scores = new ArrayList<>();
      for (int from = 0; from < test.length; from += blockRows) {
        try (Workspace work = new Workspace(scope)) {
          Tensor x = work.upload(read(block(test, from)));
          scores.addAll(
              List.of(split(work.apply(MatMul.ROWS_BY_ROWS.exactly(), x, weights).read(0))));
        }
      }
      scores.forEach(row -> DecisionFunction.addScaled(1, offsets, row));
      return scores;
    }

    private double improve(int[] block) {
      double violation = 0;
      try (Workspace work = new Workspace(scope)) {
        Tensor x = work.upload(read(block));
        float[][] gram = withBias(split(work.apply(MatMul.ROWS_BY_ROWS.exactly(), x, x).read(0)));
        float[][] margins = split(work.apply(MatMul.ROWS_BY_ROWS.exactly(), weights, x).read(0));
        float[][] changes = new float[classes][block.length];
        DualDescent descent = new DualDescent(gram, examples.labelsOf(block), loss);
        for (int label = 0; label < classes; label++) {
          float[] beta = changes[label];
          for (int i = 0; i < block.length; i++) {
            beta[i] = duals[label][block[i]];
            margins[label][i] += offsets[label];
          }
          violation =
              Math.max(
                  violation,
                  descent.improve(label, beta, margins[label], PASSES_PER_BLOCK, random));
          exchangeForChange(beta, duals[label], block);
        }
        addOffsets(offsets, changes);
        weights =
            Workspace.accumulate(
                scope,
                weights,
                scope.apply(MatMul.PLAIN.exactly(), work.upload(Array.ofRows(changes)), x));
      }
      return violation;
    }

    /** Stores a block's new duals, and leaves in their place how much each changed. */
    private static void exchangeForChange(float[] updated, float[] duals, int[] block) {
      for (int i = 0; i < block.length; i++) {
        float before = duals[block[i]];
        duals[block[i]] = updated[i];
        updated[i] -= before;
      }
    }

    private int[] block(int[] order, int from) {
      job.checkCancelled();
      return Arrays.copyOfRange(order, from, Math.min(order.length, from + blockRows));
    }

    private Array read(int[] block) {
      return HostRows.select(rows, block).block(0, block.length, 0, rows.length());
    }
  }
}
