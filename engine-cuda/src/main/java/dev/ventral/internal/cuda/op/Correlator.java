package dev.ventral.internal.cuda.op;

import dev.ventral.engine.Shape;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.Correlate;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.cuda.device.Buffer;
import dev.ventral.internal.cuda.device.Grid;
import dev.ventral.internal.cuda.driver.Blas;
import dev.ventral.internal.kernels.CudaKernel;
import java.util.List;

/**
 * Takes the inner products of conditioned windows with filters, by one of three routes: a matrix
 * product on the input as it lies, one on gathered windows, or accumulation over sparse entries.
 *
 * @param filters {@code [count, length]}
 */
record Correlator(Buffer filters, int count, int length, Window window, Conditioning conditioning) {
  /** The filters that one warp of {@code accumulate} takes. */
  private static final int BAND = 128;

  /** Correlates a run of a batch's windows. */
  interface Pass {
    /** Writes {@code [rows, count]} products at an address, and the norms unless they are NONE. */
    void correlate(int first, int rows, long products, Buffer norms);
  }

  static Operation operation(Correlate op, OpContext preparing) {
    Shape shape = op.filters().shape();
    Correlator correlator =
        new Correlator(
            preparing.upload(op.filters().data()),
            shape.rows(),
            shape.columns(),
            op.window(),
            op.conditioning());
    return (context, inputs, shapes) -> {
      DenseBatch output = DenseBatch.allocate(context, shapes.get(0));
      int windows = OpContext.counted(output.size() / shape.rows(), "windows");
      int chunk = correlator.chunkRows(context, windows);
      Pass pass = correlator.over(context, inputs.get(0), chunk);
      for (int first = 0; first < windows; first += chunk) {
        long products = output.values().word((long) first * shape.rows());
        pass.correlate(first, Math.min(chunk, windows - first), products, Buffer.NONE);
      }
      return List.of(output);
    };
  }

  /**
   * Returns how many windows to take at once, so that neither they nor their products are large.
   */
  int chunkRows(OpContext context, int windows) {
    return context.chunkRows(windows, Math.max(count, length));
  }

  /** Chooses the route for an input, to be taken at most {@code chunk} windows at a time. */
  Pass over(OpContext context, Batch input, int chunk) {
    return context
        .routes()
        .keptSparse(input)
        .filter(sparse -> !conditioning.centred())
        .map(sparse -> accumulating(context, sparse))
        .orElseGet(() -> multiplying(context, input.dense(context), chunk));
  }

  private Pass multiplying(OpContext context, DenseBatch input, int chunk) {
    Gathering gathering =
        new Gathering(context, Maps.of(input, input::address, window), conditioning);
    boolean inPlace = window.equals(Window.POINT) && conditioning.equals(Conditioning.NONE);
    Buffer gathered = inPlace ? Buffer.NONE : context.words((long) chunk * length);
    return (first, rows, products, norms) -> {
      if (!inPlace || !norms.equals(Buffer.NONE)) {
        gathering.gather(first, rows, length, gathered, norms);
      }
      long signals = inPlace ? input.values().word((long) first * length) : gathered.address();
      context.multiply(
          Blas.Product.ofRows(signals, rows, filters.address(), count, length, products));
    };
  }

  private Pass accumulating(OpContext context, SparseBatch input) {
    Maps maps = Maps.of(input, input::spans, window);
    Buffer table = maps.upload(context);
    // Transposing for each batch costs little beside the sums, and halves what a plan holds.
    int stride = (int) Grid.pieces(count, 4) * 4;
    Buffer transposed = Matrices.transpose(context, filters, count, length, stride);
    return (first, rows, products, norms) ->
        context.launch(
            CudaKernel.ACCUMULATE,
            Grid.ofWarps(rows).withRows((int) Grid.pieces(count, BAND)),
            table,
            maps.count(),
            input.entries(),
            first,
            rows,
            Codes.of(conditioning.divisor()),
            conditioning.constant(),
            transposed,
            stride,
            products,
            count,
            norms);
  }
}
