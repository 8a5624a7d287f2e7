package dev.ventral.internal.jmh.work;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Op;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.CodeStatistics;
import dev.ventral.engine.op.Concat;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.Correlate;
import dev.ventral.engine.op.DenseSift;
import dev.ventral.engine.op.FilterBank;
import dev.ventral.engine.op.FisherVector;
import dev.ventral.engine.op.Flatten;
import dev.ventral.engine.op.Gather;
import dev.ventral.engine.op.GatherAt;
import dev.ventral.engine.op.GaussianMixture;
import dev.ventral.engine.op.MatMul;
import dev.ventral.engine.op.MixtureMoments;
import dev.ventral.engine.op.Nearest;
import dev.ventral.engine.op.Normalize;
import dev.ventral.engine.op.Omp;
import dev.ventral.engine.op.Pool;
import dev.ventral.engine.op.PoolCells;
import dev.ventral.engine.op.PoolPyramid;
import dev.ventral.engine.op.Reduce;
import dev.ventral.engine.op.Reduction;
import dev.ventral.engine.op.Unary;
import dev.ventral.engine.op.Window;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Every operation but OMP on matrices, at a shape that the methods give it. */
public enum Operation {
  MAT_MUL("MatMul, 1024 × 1024 by 1024 × 1024"),
  UNARY("Unary exp, 1024 × 1024"),
  BINARY("Binary add, 1024 × 1024"),
  SCALAR("Scalar multiply, 1024 × 1024"),
  REDUCE("Reduce, sums of the columns of 1024 × 1024"),
  NORMALIZE("Normalize, 1024 × 1024"),
  CONCAT("Concat, two of 1024 × 1024"),
  FLATTEN("Flatten, two of 1024 × 1024"),
  GATHER("Gather, 5 × 5 of 200 × 300"),
  GATHER_AT("GatherAt, 1,000 of 16 × 16 × 3"),
  CORRELATE("Correlate, 1,000 filters of 16 × 16 × 3 over 200 × 300, stride 2"),
  OMP_CELLS("Omp, 1,000 atoms over 4 × 4 cells of a sparse 49 × 74 × 150"),
  CODE_STATISTICS("CodeStatistics, 10,000 signals of 768, 1,000 atoms"),
  POOL_CELLS("PoolCells, 4 × 4 of 196 × 296 codes"),
  POOL_PYRAMID("PoolPyramid, 93 × 143 codes of 1,000 atoms"),
  FILTER_BANK("FilterBank, 16 scales of 4 over 140 × 140"),
  POOL("Pool, 8 × 8 maxima of two 140 × 140 × 4"),
  NEAREST("Nearest, 500 prototypes of 16 × 16 × 4 over 8 bands"),
  MIXTURE_MOMENTS("MixtureMoments, 10,000 points of 82, 480 Gaussians"),
  FISHER_VECTOR("FisherVector, 23 × 40 descriptors of 384, 80 axes, 480 Gaussians"),
  DENSE_SIFT("DenseSift, 16 px at stride 2 over 140 × 140");

  private static final Conditioning CENTRED =
      new Conditioning(true, Conditioning.Divisor.CONSTANT, 5);
  private static final Conditioning CONTRAST =
      new Conditioning(false, Conditioning.Divisor.FLOORED_NORM, 0.1f);

  private final String label;

  Operation(String label) {
    this.label = label;
  }

  public String label() {
    return label;
  }

  /** Returns whether any tensor library has this operation. */
  public boolean isGeneral() {
    return compareTo(FLATTEN) <= 0;
  }

  /** Returns the items of one timed call. */
  public static int items(Size size) {
    return size.pick(1, 1, 32);
  }

  public Workload workload(Size size) {
    Noise noise = new Noise(3);
    int side = size.extent(1024);
    Array square = noise.signed(side, side);
    Array other = noise.signed(side, side);
    Array rgb = noise.signed(size.extent(200), size.extent(300), 3);
    int gray = size.extent(140);
    int atoms = size.extent(1000);
    return switch (this) {
      case MAT_MUL -> of(size, MatMul.PLAIN, square, other);
      case UNARY -> of(size, Unary.EXP, square);
      case BINARY -> of(size, Binary.ADD, square, other);
      case SCALAR -> of(size, Binary.MULTIPLY.with(3), square);
      case REDUCE -> of(size, new Reduce(Reduction.SUM, Reduce.Axis.ROWS), square);
      case NORMALIZE -> of(size, new Normalize(), square);
      case CONCAT -> of(size, new Concat(), square, other);
      case FLATTEN -> of(size, new Flatten(), square, other);
      case GATHER ->
          of(
              size,
              new Gather(Window.of(5, 1), CENTRED),
              noise.signed(size.extent(200), size.extent(300), 1));
      case GATHER_AT ->
          of(
              size,
              new GatherAt(Window.of(16, 2), CENTRED),
              rgb,
              noise.positions(size.extent(1000), size.pick(5, 90, 90)));
      case CORRELATE ->
          of(size, new Correlate(noise.unitRows(atoms, 768), Window.of(16, 2), CENTRED), rgb);
      case OMP_CELLS ->
          of(
              size,
              new Omp(noise.unitRows(atoms, 2400), Window.of(4, 1), CONTRAST, 10, 0, 0),
              noise.codes(43, size.pick(6, 49, 49), size.pick(6, 74, 74), 150));
      case CODE_STATISTICS ->
          of(
              size,
              new CodeStatistics(),
              noise.signed(size.extent(10_000), size.extent(768)),
              noise.codes(5, size.extent(10_000), atoms));
      case POOL_CELLS ->
          of(size, new PoolCells(4), noise.codes(5, size.extent(196), size.extent(296), 75));
      case POOL_PYRAMID ->
          of(
              size,
              new PoolPyramid(List.of(1, 2, 4)),
              noise.codes(5, size.extent(93), size.extent(143), atoms));
      case FILTER_BANK ->
          of(
              size,
              new FilterBank(
                  IntStream.range(0, 16)
                      .mapToObj(scale -> noise.evenFilters(4, 7 + 2 * scale))
                      .toList(),
                  1e-3f),
              noise.signed(gray, gray, 1));
      case POOL ->
          of(
              size,
              new Pool(new Window(8, 4, 0, 7), Reduction.MAX),
              noise.signed(gray, gray, 4),
              noise.signed(gray, gray, 4));
      case NEAREST ->
          of(
              size,
              new Nearest(
                  noise.signed(size.extent(500), 1024),
                  new Window(16, 1, 7, 8),
                  Nearest.Metric.EUCLIDEAN),
              IntStream.range(4, 12)
                  .map(stride -> (gray + stride - 1) / stride)
                  .mapToObj(cells -> noise.signed(cells, cells, 4))
                  .toArray(Array[]::new));
      case MIXTURE_MOMENTS ->
          of(size, new MixtureMoments(mixture(size, noise)), noise.signed(size.extent(10_000), 82));
      case FISHER_VECTOR ->
          of(
              size,
              new FisherVector(noise.unitRows(80, 384), 2, mixture(size, noise), 1),
              noise.signed(size.pick(3, 23, 23), size.pick(3, 40, 40), 384));
      case DENSE_SIFT -> of(size, new DenseSift(16, 2), noise.signed(gray, gray, 1));
    };
  }

  private static GaussianMixture mixture(Size size, Noise noise) {
    int components = size.extent(480);
    Array weights = Array.zeros(Shape.of(components, 1));
    Array variances = Array.zeros(Shape.of(components, 82));
    Arrays.fill(weights.data(), 1);
    Arrays.fill(variances.data(), 0.2f);
    return new GaussianMixture(weights, noise.signed(components, 82), variances, 3);
  }

  private static Workload of(Size size, Op op, HostArray... inputs) {
    return new Workload(op, List.of(inputs), items(size));
  }
}
