package dev.ventral.internal.cuda.op;

import dev.ventral.engine.Shape;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.Correlate;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.cuda.device.Buffer;
import dev.ventral.internal.cuda.device.Grid;
import dev.ventral.internal.cuda.driver.Blas;
import dev.ventral.internal.kernels.CudaKernel;
import java.util.ArrayList;
import java.util.List;

/**
 * Takes the inner products of conditioned windows with filters, by one of three routes: a matrix
 * product on the input as it lies, one on gathered windows, or accumulation over sparse entries.
 *
 * <p>The routes sum in different orders, and cuBLAS chooses its order by the shape of a product. So
 * each item gets its own route and its own products, and its bits do not depend on its batch.
 *
 * @param filters {@code [count, length]}
 * @param exact whether products stay exact at fast precision
 */
record Correlator(
    Buffer filters,
    int count,
    int length,
    Window window,
    Conditioning conditioning,
    boolean exact) {
  /** The filters that one warp of {@code accumulate} takes. */
  private static final int BAND = 128;

  /** Up to these sizes {@code project} takes the place of a matrix product. */
  private static final int FEW_FILTERS = 4;

  private static final int SHORT_LENGTH = 8;

  /**
   * Neighbouring windows of a batch that take one route, and share the launches of our kernels.
   *
   * @param pieces the windows in each matrix product, all of one item
   */
  record Chunk(int first, int rows, boolean sparse, List<Integer> pieces) {
    private Chunk plus(int piece) {
      List<Integer> longer = new ArrayList<>(pieces);
      longer.add(piece);
      return new Chunk(first, rows + piece, sparse, longer);
    }
  }

  /** Correlates chunks of one batch. */
  interface Route {
    /** Writes {@code [rows, count]} products at an address, and the norms unless they are NONE. */
    void correlate(Chunk chunk, long products, Buffer norms);
  }

  /** The work on one batch: its chunks in order, the rows of the largest, and their route. */
  record Pass(List<Chunk> chunks, int mostRows, Route route) {}

  static Operation operation(Correlate op, OpContext preparing) {
    Shape shape = op.filters().shape();
    Correlator correlator =
        new Correlator(
            preparing.upload(op.filters().data()),
            shape.rows(),
            shape.columns(),
            op.window(),
            op.conditioning(),
            op.exact());
    return (context, inputs, shapes) -> {
      DenseBatch output = DenseBatch.allocate(context, shapes.get(0));
      Pass pass = correlator.over(context, inputs.get(0));
      for (Chunk chunk : pass.chunks()) {
        long products = output.values().word((long) chunk.first() * shape.rows());
        pass.route().correlate(chunk, products, Buffer.NONE);
      }
      return List.of(output);
    };
  }

  /** Cuts a batch into chunks, and sets up the routes that they take. */
  Pass over(OpContext context, Batch input) {
    List<Chunk> chunks = chunks(context, input);
    int mostRows = chunks.stream().mapToInt(Chunk::rows).max().orElse(0);
    if (chunks.stream().noneMatch(Chunk::sparse)) {
      return new Pass(chunks, mostRows, multiplying(context, input.dense(context), mostRows));
    }
    Route sparse = accumulating(context, input.sparse(context));
    if (chunks.stream().allMatch(Chunk::sparse)) {
      return new Pass(chunks, mostRows, sparse);
    }
    Route dense = multiplying(context, input.dense(context), mostRows);
    return new Pass(
        chunks,
        mostRows,
        (chunk, products, norms) ->
            (chunk.sparse() ? sparse : dense).correlate(chunk, products, norms));
  }

  private List<Chunk> chunks(OpContext context, Batch input) {
    int limit = context.chunkRows(Math.max(count, length));
    List<Chunk> chunks = new ArrayList<>();
    int first = 0;
    for (int item = 0; item < input.items(); item++) {
      boolean sparse = !conditioning.centred() && context.routes().staysSparse(input, item);
      int end = OpContext.counted((long) first + window.over(input.shape(item)).rows(), "windows");
      while (first < end) {
        int piece = Math.min(limit, end - first);
        int last = chunks.size() - 1;
        if (last >= 0
            && chunks.get(last).sparse() == sparse
            && chunks.get(last).rows() + piece <= limit) {
          chunks.set(last, chunks.get(last).plus(piece));
        } else {
          chunks.add(new Chunk(first, piece, sparse, List.of(piece)));
        }
        first += piece;
      }
    }
    return chunks;
  }

  private Route multiplying(OpContext context, DenseBatch input, int mostRows) {
    Gathering gathering =
        new Gathering(context, Maps.of(input, input::address, window), conditioning);
    boolean inPlace = window.equals(Window.POINT) && conditioning.equals(Conditioning.NONE);
    Buffer gathered = inPlace ? Buffer.NONE : context.words((long) mostRows * length);
    return (chunk, products, norms) -> {
      if (!inPlace || !norms.equals(Buffer.NONE)) {
        gathering.gather(chunk.first(), chunk.rows(), length, gathered, norms);
      }
      long signals =
          inPlace ? input.values().word((long) chunk.first() * length) : gathered.address();
      if (count <= FEW_FILTERS && length <= SHORT_LENGTH) {
        Grid grid = Grid.ofThreads(chunk.rows());
        context.launch(
            CudaKernel.PROJECT, grid, signals, chunk.rows(), length, filters, count, products);
        return;
      }
      long result = products;
      for (int rows : chunk.pieces()) {
        context.multiply(
            Blas.Product.ofRows(signals, rows, filters.address(), count, length, result), exact);
        signals += (long) Float.BYTES * rows * length;
        result += (long) Float.BYTES * rows * count;
      }
    };
  }

  private Route accumulating(OpContext context, SparseBatch input) {
    Maps maps = Maps.of(input, input::spans, window);
    Buffer table = maps.upload(context);
    // Transposing for each batch costs little beside the sums, and halves what a plan holds.
    int stride = (int) Grid.pieces(count, 4) * 4;
    Buffer transposed = Matrices.transpose(context, filters, count, length, stride);
    return (chunk, products, norms) ->
        context.launch(
            CudaKernel.ACCUMULATE,
            Grid.ofWarps(chunk.rows()).withRows((int) Grid.pieces(count, BAND)),
            table,
            maps.count(),
            input.entries(),
            chunk.first(),
            chunk.rows(),
            Codes.of(conditioning.divisor()),
            conditioning.constant(),
            transposed,
            stride,
            products,
            count,
            norms);
  }
}
