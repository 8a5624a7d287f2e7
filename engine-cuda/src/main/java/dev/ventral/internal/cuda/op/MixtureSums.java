package dev.ventral.internal.cuda.op;

import dev.ventral.engine.Shape;
import dev.ventral.engine.op.GaussianMixture;
import dev.ventral.engine.op.MixtureMoments;
import dev.ventral.internal.cuda.device.Buffer;
import dev.ventral.internal.cuda.device.Grid;
import dev.ventral.internal.cuda.driver.Blas;
import dev.ventral.internal.kernels.CudaKernel;
import java.util.ArrayList;
import java.util.List;

/** The moments of points that Gaussians share, for a whole batch at once. */
final class MixtureSums implements Operation.Dense {
  /** The side of a tile in {@code tile.cuh}. */
  private static final int TILE = 128;

  private static final int TILE_THREADS = 256;

  /** The most points that one block sums. */
  private static final int SEGMENT = 1024;

  private static final int CRAMPED_SEGMENT = 17;

  private final GaussianMixture mixture;
  private final int width;
  private final Buffer logShares;

  /** Some neighbouring points of one item, numbered through the batch. */
  private record Segment(int item, int first, int count) {
    int end() {
      return first + count;
    }
  }

  /** Queues the work that makes points of the inputs' rows. */
  interface Embedding {
    /**
     * Sets the powers of every point.
     *
     * @param table for each input of each item, the record that {@link #describe} gave
     */
    void embed(StructArray table, long mostRows);

    /** Returns the record of an input that lies at one address and has its powers at another. */
    long[] describe(long input, long powers, Shape shape);
  }

  MixtureSums(MixtureMoments op, OpContext context) {
    mixture = op.mixture();
    // Rows that start on multiples of 16 bytes are read four values at a time.
    width = (int) Grid.pieces(mixture.powers(), 4) * 4;
    float[] rows = mixture.logShares().data();
    float[] padded = new float[mixture.components() * width];
    for (int row = 0; row < mixture.components(); row++) {
      System.arraycopy(rows, row * mixture.powers(), padded, row * width, mixture.powers());
    }
    logShares = context.upload(padded);
  }

  /** Returns the floats in a row of powers. */
  int width() {
    return width;
  }

  @Override
  public void fill(OpContext context, List<DenseBatch> inputs, DenseBatch moments) {
    Embedding asTheyAre =
        new Embedding() {
          @Override
          public long[] describe(long input, long powers, Shape shape) {
            return new long[] {input, powers, shape.rows()};
          }

          @Override
          public void embed(StructArray table, long mostRows) {
            Grid grid = context.striding(Grid.ofWarps(mostRows));
            context.launchEach(CudaKernel.MIXTURE_POWERS, table, grid, mixture.length(), width);
          }
        };
    sum(context, inputs, asTheyAre, moments);
  }

  /** Sets each item of {@code moments} to those of the points of all its inputs. */
  void sum(OpContext context, List<DenseBatch> inputs, Embedding embedding, DenseBatch moments) {
    context.stream().fill(moments.values().address(), 0, moments.size());
    long[] starts =
        Batch.starts(
            moments.items(),
            item -> inputs.stream().mapToLong(input -> input.shape(item).rows()).sum());
    int points = OpContext.counted(starts[moments.items()], "points");
    if (points == 0) {
      return;
    }
    Buffer powers = powers(context, inputs, embedding, points);
    int longest = context.routes().cramped() ? CRAMPED_SEGMENT : SEGMENT;
    int chunkRows = Math.min(points, Math.max(longest, context.chunkRows(mixture.components())));
    List<List<Segment>> chunks = chunks(starts, longest, chunkRows);
    int mostSegments = chunks.stream().mapToInt(List::size).max().orElseThrow();
    Buffer logs = context.words((long) chunkRows * mixture.components());
    Buffer normalisers = context.words(2L * chunkRows);
    Buffer terms = context.words((long) mostSegments * size());
    for (List<Segment> chunk : chunks) {
      sumSegments(context, chunk, powers, logs, normalisers, terms);
      addUp(context, chunk, terms, moments);
    }
  }

  private Buffer powers(
      OpContext context, List<DenseBatch> inputs, Embedding embedding, int points) {
    Buffer powers = context.words((long) points * width);
    StructArray table = new StructArray();
    long row = 0;
    for (int item = 0; item < inputs.get(0).items(); item++) {
      for (DenseBatch input : inputs) {
        Shape shape = input.shape(item);
        table.add(embedding.describe(input.address(item), powers.word(row * width), shape));
        row += shape.rows();
      }
    }
    embedding.embed(
        table, inputs.stream().mapToLong(input -> input.most(Shape::rows)).max().orElseThrow());
    return powers;
  }

  /** Cuts each item into nearly equal segments, and groups those whose shares fit together. */
  private static List<List<Segment>> chunks(long[] starts, int longest, int chunkRows) {
    List<List<Segment>> chunks = new ArrayList<>();
    List<Segment> chunk = new ArrayList<>();
    for (int item = 0; item + 1 < starts.length; item++) {
      long count = starts[item + 1] - starts[item];
      long pieces = Grid.pieces(count, longest);
      for (long piece = 0; piece < pieces; piece++) {
        long from = count * piece / pieces;
        long to = count * (piece + 1) / pieces;
        Segment segment = new Segment(item, (int) (starts[item] + from), (int) (to - from));
        if (!chunk.isEmpty() && segment.end() - chunk.get(0).first() > chunkRows) {
          chunks.add(chunk);
          chunk = new ArrayList<>();
        }
        chunk.add(segment);
      }
    }
    chunks.add(chunk);
    return chunks;
  }

  private void sumSegments(
      OpContext context,
      List<Segment> chunk,
      Buffer powers,
      Buffer logs,
      Buffer normalisers,
      Buffer terms) {
    int components = mixture.components();
    int first = chunk.get(0).first();
    int rows = chunk.get(chunk.size() - 1).end() - first;
    long ownPowers = powers.word((long) first * width);
    // cuBLAS orders its sums by a product's shape, so each segment has its own, whatever the batch.
    for (Segment segment : chunk) {
      Blas.Product product =
          Blas.Product.ofRows(
              powers.word((long) segment.first() * width),
              segment.count(),
              logShares.address(),
              components,
              width,
              logs.word((long) (segment.first() - first) * components));
      // The logarithms are small differences of large terms, which TF32 would lose.
      context.multiply(product, /* exact= */ true);
    }
    context.launch(
        CudaKernel.MIXTURE_NORMALISERS,
        context.striding(Grid.ofWarps(rows)),
        logs,
        rows,
        components,
        normalisers);
    StructArray segments =
        StructArray.of(
            chunk.size(),
            index -> {
              Segment segment = chunk.get(index);
              return new long[] {
                segment.first() - first, segment.count(), terms.word((long) index * size())
              };
            });
    context.launchEach(
        CudaKernel.MIXTURE_MOMENTS,
        segments,
        tiles(components, mixture.powers()),
        logs,
        normalisers,
        components,
        ownPowers,
        mixture.powers(),
        width);
  }

  private void addUp(OpContext context, List<Segment> chunk, Buffer terms, DenseBatch moments) {
    StructArray totals = new StructArray();
    int from = 0;
    for (int to = 1; to <= chunk.size(); to++) {
      int item = chunk.get(from).item();
      if (to == chunk.size() || chunk.get(to).item() != item) {
        totals.add(moments.address(item), terms.word((long) from * size()), to - from);
        from = to;
      }
    }
    context.launchEach(
        CudaKernel.MIXTURE_ADD, totals, context.striding(Grid.ofThreads(size())), size());
  }

  /** Returns a grid with a block for each tile of a product. */
  static Grid tiles(long rows, int columns) {
    return Grid.ofBlocks(Grid.pieces(rows, TILE) * Grid.pieces(columns, TILE), TILE_THREADS);
  }

  private int size() {
    return mixture.components() * mixture.powers();
  }
}
