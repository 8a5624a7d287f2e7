package dev.ventral.internal.classify;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.MatMul;
import dev.ventral.internal.io.HeapBudget;
import dev.ventral.internal.sparse.Draw;
import dev.ventral.internal.sparse.Workspace;
import dev.ventral.job.Job;
import dev.ventral.job.Progress;
import dev.ventral.layer.Rows;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * Trains a one-versus-rest SVM with a squared loss: on the Gram matrix of all rows while they are
 * few, and otherwise on random blocks of rows streamed from disk, each solved on its own Gram
 * matrix.
 */
final class LinearSvm {
  private static final int MOST_GRAM_ROWS = 20_000;
  private static final int BLOCK_VALUES = 1 << 24;
  private static final int MOST_BLOCK_ROWS = 512;
  private static final int PASSES_PER_BLOCK = 10;
  private static final int MAX_EPOCHS = 300;
  private static final double STREAMING_TOLERANCE = 0.02;

  private final Rows rows;
  private final int[] labels;
  private final int classes;
  private final Loss loss;
  private final float bias;
  private final Engine engine;
  private final Job job;

  LinearSvm(Rows rows, int[] labels, int classes, Loss loss, float bias, Engine engine, Job job) {
    HeapBudget.require(
        4L * classes * (3L * rows.length() + rows.count()),
        "a classifier of %d classes and %d features".formatted(classes, rows.length()));
    this.rows = rows;
    this.labels = labels;
    this.classes = classes;
    this.loss = loss;
    this.bias = bias;
    this.engine = engine;
    this.job = job;
  }

  boolean fitsGram() {
    long count = rows.count();
    // Beside the matrix lie three tiles of its sum, and a block of features.
    long tile = Math.min(count, 4096);
    return count <= MOST_GRAM_ROWS
        && loss.bytesPerEntry() * count * count + 4 * (3 * tile * tile + 8192 * tile)
            < HeapBudget.limit();
  }

  Map<String, Array> solveOnGram() {
    float[][] gram = withBias(GramMatrix.of(rows, 0, rows.length(), engine, job));
    float[][] duals = loss.duals(gram, labels, classes, job);
    int length = rows.length();
    Array weights = Array.zeros(Shape.of(classes, length));
    int width = Math.max(1, BLOCK_VALUES / rows.count());
    try (Scope scope = engine.newScope()) {
      Tensor beta = scope.upload(Array.ofRows(duals));
      for (int from = 0; from < length; from += width) {
        job.checkCancelled();
        int to = Math.min(length, from + width);
        try (Workspace work = new Workspace(scope)) {
          float[] block =
              work.apply(MatMul.PLAIN, beta, work.upload(rows.block(0, rows.count(), from, to)))
                  .read(0)
                  .data();
          for (int label = 0; label < classes; label++) {
            System.arraycopy(
                block, label * (to - from), weights.data(), label * length + from, to - from);
          }
        }
      }
    }
    float[] offsets = new float[classes];
    addOffsets(offsets, duals);
    return arrays(weights, offsets);
  }

  Map<String, Array> solveStreaming() {
    return solveStreaming(Math.max(16, Math.min(MOST_BLOCK_ROWS, BLOCK_VALUES / rows.length())));
  }

  Map<String, Array> solveStreaming(int blockRows) {
    float[][] duals = new float[classes][rows.count()];
    float[] offsets = new float[classes];
    int[] order = IntStream.range(0, rows.count()).toArray();
    RandomGenerator random = job.random("classifier", -1);
    try (Scope scope = engine.newScope()) {
      Tensor weights = scope.upload(Array.zeros(Shape.of(classes, rows.length())));
      double violation = Double.POSITIVE_INFINITY;
      for (int epoch = 1; epoch <= MAX_EPOCHS && violation > STREAMING_TOLERANCE; epoch++) {
        Draw.shuffle(order, random);
        violation = 0;
        for (int from = 0; from < order.length; from += blockRows) {
          job.checkCancelled();
          int[] block = Arrays.copyOfRange(order, from, Math.min(order.length, from + blockRows));
          try (Workspace work = new Workspace(scope)) {
            Tensor x = work.upload(read(block));
            float[][] gram = withBias(split(work.apply(MatMul.ROWS_BY_ROWS, x, x).read(0)));
            float[][] margins = split(work.apply(MatMul.ROWS_BY_ROWS, weights, x).read(0));
            float[][] changes = new float[classes][block.length];
            DualDescent descent =
                new DualDescent(gram, Arrays.stream(block).map(row -> labels[row]).toArray(), loss);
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
                    scope.apply(MatMul.PLAIN, work.upload(Array.ofRows(changes)), x));
          }
        }
        job.report(
            new Progress(
                "training the classifier",
                epoch,
                -1,
                String.format(Locale.ROOT, "violation %.3f", violation)));
      }
      if (violation > 10 * STREAMING_TOLERANCE) {
        System.getLogger("dev.ventral")
            .log(
                System.Logger.Level.WARNING,
                "the classifier had not settled after {0} passes; a smaller classifier.c settles sooner",
                MAX_EPOCHS);
      }
      return arrays(weights.read(0), offsets);
    }
  }

  /** Stores a block's new duals, and leaves in their place how much each changed. */
  private static void exchangeForChange(float[] updated, float[] duals, int[] block) {
    for (int i = 0; i < block.length; i++) {
      float before = duals[block[i]];
      duals[block[i]] = updated[i];
      updated[i] -= before;
    }
  }

  private Array read(int[] block) {
    int length = rows.length();
    Array x = Array.zeros(Shape.of(block.length, length));
    for (int i = 0; i < block.length; i++) {
      rows.read(block[i], 0, length, x.data(), i * length);
    }
    return x;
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

  private static Map<String, Array> arrays(Array weights, float[] offsets) {
    return Map.of("weights", weights, "offsets", Array.ofRows(offsets));
  }
}
