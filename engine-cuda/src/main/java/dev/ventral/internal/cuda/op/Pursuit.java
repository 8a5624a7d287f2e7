package dev.ventral.internal.cuda.op;

import dev.ventral.engine.Precision;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.Omp;
import dev.ventral.internal.cuda.device.Buffer;
import dev.ventral.internal.cuda.device.Grid;
import dev.ventral.internal.cuda.driver.Blas;
import dev.ventral.internal.kernels.CudaKernel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;

/**
 * Batch OMP. The limits here are those that {@code omp.cu} and {@code omp_fused.cu} are built to.
 */
final class Pursuit implements Operation {
  private static final int SHORT_STEPS = 5;
  private static final int LONG_STEPS = 10;
  private static final int REGISTER_ATOMS = 4096;
  private static final int SHORT_THREAD_ATOMS = 32;
  private static final int LONG_THREAD_ATOMS = 16;
  private static final int GENERAL_THREAD_ATOMS = 8;
  private static final int GENERAL_THREADS = 256;

  private static final int FUSED_LENGTH = 128;
  private static final int FUSED_SMALL_ATOMS = 96;
  private static final int FUSED_MEDIUM_ATOMS = 320;
  private static final int FUSED_SIGNALS = 8;
  private static final int FUSED_THREADS = 128;

  private final Omp op;
  private final CudaKernel kernel;
  private final int length;

  /** The atoms, counting the zero ones that fill up the last vector or warp. */
  private final int stride;

  /** {@code [stride, length]}, or its transpose for a fused kernel. */
  private final Buffer atoms;

  /** With NaN on its diagonal; {@code pursuit.cuh} says why. */
  private final Buffer gram;

  Pursuit(Omp op, OpContext context) {
    this(op, context, address -> context.stream().upload(address, op.atoms().data()));
  }

  /** Takes only the shape of the operation's atoms: {@code writeAtoms} puts them at an address. */
  Pursuit(Omp op, OpContext context, LongConsumer writeAtoms) {
    int count = op.atoms().shape().rows();
    this.op = op;
    this.kernel = kernelFor(op, context.routes().pursuit());
    this.length = op.atoms().shape().columns();
    this.stride =
        switch (kernel) {
          case OMP_FUSED_SMALL -> FUSED_SMALL_ATOMS;
          case OMP_FUSED_MEDIUM -> FUSED_MEDIUM_ATOMS;
          default -> (int) Grid.pieces(count, 4) * 4;
        };
    this.gram = context.words((long) stride * stride);
    Buffer rows = context.zeros((long) stride * length);
    writeAtoms.accept(rows.address());
    // Always exact, since the test for a dependent atom is finer than TF32.
    context.stream()
        .multiply(
            Blas.Product.ofRows(
                rows.address(), stride, rows.address(), stride, length, gram.address()),
            Precision.EXACT);
    context.launch(CudaKernel.OMP_MARK_DIAGONAL, Grid.ofThreads(stride), gram, stride);
    this.atoms = isFused() ? Matrices.transpose(context, rows, stride, length, stride) : rows;
  }

  @Override
  public List<Batch> run(OpContext context, List<Batch> inputs, List<List<Shape>> shapes) {
    SparseBatch codes = SparseBatch.withRoom(context, shapes.get(0), item -> op.sparsity());
    DenseBatch residuals = DenseBatch.allocate(context, shapes.get(1));
    if (residuals.size() > 0) {
      if (isFused()) {
        runFused(context, inputs.get(0).dense(context), codes, residuals);
      } else {
        runInChunks(context, inputs.get(0), codes, residuals);
      }
    }
    return List.of(codes, residuals);
  }

  private static CudaKernel kernelFor(Omp op, Routes.Pursuit allowed) {
    int count = op.atoms().shape().rows();
    boolean isShort = op.sparsity() <= SHORT_STEPS;
    if (allowed == Routes.Pursuit.FUSED
        && isShort
        && count <= FUSED_MEDIUM_ATOMS
        && op.atoms().shape().columns() <= FUSED_LENGTH) {
      return count <= FUSED_SMALL_ATOMS ? CudaKernel.OMP_FUSED_SMALL : CudaKernel.OMP_FUSED_MEDIUM;
    }
    if (allowed != Routes.Pursuit.GENERAL
        && op.sparsity() <= LONG_STEPS
        && count <= REGISTER_ATOMS) {
      return isShort ? CudaKernel.OMP_SHORT : CudaKernel.OMP_LONG;
    }
    return CudaKernel.OMP_GENERAL;
  }

  private boolean isFused() {
    return kernel == CudaKernel.OMP_FUSED_SMALL || kernel == CudaKernel.OMP_FUSED_MEDIUM;
  }

  private void runFused(
      OpContext context, DenseBatch input, SparseBatch codes, DenseBatch residuals) {
    Maps maps = Maps.of(input, input::address, op.window());
    Conditioning conditioning = op.conditioning();
    context.launch(
        kernel,
        Grid.ofThreads(Grid.pieces(maps.windows(), FUSED_SIGNALS) * Grid.WARP, FUSED_THREADS),
        maps.upload(context),
        maps.count(),
        maps.windows(),
        conditioning.centred(),
        Codes.of(conditioning.divisor()),
        conditioning.constant(),
        atoms,
        gram,
        op.sparsity(),
        op.tolerance(),
        op.floor(),
        op.maxError(),
        codes.spans(0),
        codes.entries(),
        residuals.values());
  }

  private void runInChunks(
      OpContext context, Batch input, SparseBatch codes, DenseBatch residuals) {
    Correlator.Pass pass =
        new Correlator(atoms, stride, length, op.window(), op.conditioning(), false)
            .over(context, input);
    int mostRows = pass.mostRows();
    Buffer correlations = context.words((long) mostRows * stride);
    Buffer norms = context.words(mostRows);
    boolean general = kernel == CudaKernel.OMP_GENERAL;
    Buffer inverses =
        context.words(
            general ? grid(context, mostRows).blocks() * op.sparsity() * op.sparsity() : 0);

    for (Correlator.Chunk chunk : pass.chunks()) {
      int first = chunk.first();
      int rows = chunk.rows();
      pass.route().correlate(chunk, correlations.address(), norms);
      List<Object> values =
          new ArrayList<>(
              List.of(
                  correlations,
                  norms,
                  first,
                  gram,
                  stride,
                  op.sparsity(),
                  op.tolerance(),
                  op.floor(),
                  op.maxError(),
                  codes.spans(0),
                  codes.entries(),
                  residuals.values()));
      if (general) {
        values.addAll(List.of(rows, inverses));
      }
      context.launch(kernel, grid(context, rows), values.toArray());
    }
  }

  private Grid grid(OpContext context, int signals) {
    if (kernel != CudaKernel.OMP_GENERAL) {
      int each = kernel == CudaKernel.OMP_SHORT ? SHORT_THREAD_ATOMS : LONG_THREAD_ATOMS;
      return Grid.ofBlocks(signals, Grid.blockOf(Grid.pieces(stride, each), REGISTER_ATOMS / each));
    }
    int threads =
        Grid.blockOf(Math.max(op.sparsity(), stride / GENERAL_THREAD_ATOMS), GENERAL_THREADS);
    // As many blocks as run at once: each needs scratch of its own.
    int resident = context.multiprocessors() * (4 * GENERAL_THREADS / threads);
    return context.striding(Grid.ofBlocks(signals, threads).atMost(resident));
  }
}
