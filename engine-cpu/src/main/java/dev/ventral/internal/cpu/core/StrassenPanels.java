package dev.ventral.internal.cpu.core;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Filters laid out for the product of Strassen (1969), which multiplies seven sums of quarters in
 * place of eight quarters. The filters' sums are made once.
 *
 * <p>A sum rounds like its larger term. So the filters must be of one size, and the rows of the
 * left factor are scaled to one size as they are added.
 */
public final class StrassenPanels {
  /** One quarter plus another times a sign, which may be 0. Quarters are numbered row by row. */
  private record Sum(int first, int sign, int second) {}

  /**
   * One of the seven products, and its signs in the quarters of the result.
   *
   * @param half the half of the filters whose width it needs; the first may have a panel more
   */
  private record Term(Sum left, Sum right, int half, List<Integer> signs) {}

  private static final List<Term> TERMS =
      List.of(
          new Term(new Sum(0, 1, 3), new Sum(0, 1, 3), 0, List.of(1, 0, 0, 1)),
          new Term(new Sum(2, 1, 3), new Sum(0, 0, 0), 0, List.of(0, 0, 1, -1)),
          new Term(new Sum(0, 0, 0), new Sum(1, -1, 3), 1, List.of(0, 1, 0, 1)),
          new Term(new Sum(3, 0, 3), new Sum(2, -1, 0), 0, List.of(1, 0, 1, 0)),
          new Term(new Sum(0, 1, 1), new Sum(3, 0, 3), 1, List.of(-1, 1, 0, 0)),
          new Term(new Sum(2, -1, 0), new Sum(0, 1, 1), 1, List.of(0, 0, 0, 1)),
          new Term(new Sum(1, -1, 3), new Sum(2, 1, 3), 0, List.of(1, 0, 0, 0)));

  /** Keeps every scale far inside float32's range. Zero, NaN and infinity lie beyond it. */
  private static final int MOST_ENERGY_EXPONENT = 160;

  private final CpuResources cpu;
  private final int count;
  private final int depth;
  private final int halfDepth;

  /** The columns in each half of the result, which are whole panels. */
  private final int[] widths;

  private final List<Panels> sums;

  /** Packs filters {@code [m, depth]} that this class {@link #suits}. */
  public StrassenPanels(CpuResources cpu, Array filters) {
    this.cpu = cpu;
    count = filters.shape().rows();
    depth = filters.shape().columns();
    halfDepth = Sizes.pieces(depth, 2);
    int width = cpu.arithmetic().panelWidth();
    int panels = Sizes.pieces(count, width);
    widths = new int[] {Sizes.pieces(panels, 2) * width, panels / 2 * width};
    sums = TERMS.stream().map(term -> new Panels(cpu, filterSum(filters, term))).toList();
  }

  /** Returns whether the norms of some filters are all near 1, as those of atoms are. */
  public static boolean suits(CpuResources cpu, Array filters) {
    int length = filters.shape().columns();
    return IntStream.range(0, filters.shape().rows())
        .mapToDouble(row -> cpu.arithmetic().squares(filters.data(), row * length, length))
        .allMatch(squares -> squares > 0.5 && squares < 2);
  }

  /** Returns whether a row of this squared norm can be scaled, and so cannot spoil its partner. */
  public static boolean takes(double energy) {
    return Math.abs(Math.getExponent(energy)) <= MOST_ENERGY_EXPONENT;
  }

  /**
   * A left factor, which is given row by row. Its even rows are the upper half, and its odd rows
   * the lower. Close it to give its memory back.
   */
  public final class Block implements AutoCloseable {
    private final int step = sums.get(0).step();
    private final int steps = Sizes.pieces(halfDepth, step);
    private final float[] scales;

    /** The rows of each quarter, with the extra ones that products need. */
    private final int room;

    /** For each quarter and each step of its depth, all its rows, so that sums read in order. */
    private final Rows quarters;

    private int rows;

    public Block(int capacity) {
      scales = new float[capacity + 1];
      room = Sizes.roundUp(Sizes.pieces(capacity, 2), Arithmetic.TILE_ROWS);
      int stride = cpu.arithmetic().leftLayout().suitableStride(step);
      quarters = Rows.scratch(cpu.buffers(), 4 * steps * room, stride);
    }

    /** Adds the first row of a matrix, whose squared norm this class {@link #takes}. */
    public void add(Rows row, double energy) {
      scales[rows] = Math.scalb(1f, -Math.getExponent(energy) / 2);
      cpu.arithmetic().shiftAndScale(row.data(), row.at(), depth, 0, scales[rows]);
      for (int half = 0; half < 2; half++) {
        for (int done = 0; done < halfDepth; done += step) {
          Rows target = quarter(rows % 2 * 2 + half, done).from(rows / 2, 0);
          row.from(0, start(half) + done).copyTo(target, 1, Math.min(step, halfDepth - done));
        }
      }
      rows++;
    }

    /**
     * Sets {@code out} to the inner products of the rows with the filters, and pads it with zeros
     * to whole panels.
     */
    public void multiply(Rows out) {
      int wanted = rows;
      if (rows % 2 == 1) {
        add(Rows.zeros(1, depth), 1);
      }
      Rows products = Rows.scratch(cpu.buffers(), TERMS.size() * room, widths[0]);
      cpu.workers()
          .forEach(TERMS.size(), term -> multiplyTerm(term, products.from(term * room, 0)));
      for (int row = 0; row < wanted; row++) {
        collect(products.from(row / 2, 0).every(room), row % 2, 1 / scales[row], out.from(row, 0));
      }
      cpu.buffers().give(products.data());
    }

    @Override
    public void close() {
      cpu.buffers().give(quarters.data());
    }

    /** Makes the left sum a step at a time, so that it is still in cache when it is multiplied. */
    private void multiplyTerm(int term, Rows out) {
      Sum left = TERMS.get(term).left;
      Rows sum = Rows.scratch(cpu.buffers(), room, quarters.stride());
      for (int done = 0; done < halfDepth; done += step) {
        Rows first = quarter(left.first, done);
        Rows second = quarter(left.second, done);
        int length = Math.min(step, halfDepth - done);
        for (int row = 0; left.sign != 0 && row < rows / 2; row++) {
          cpu.arithmetic()
              .combine(
                  1, first.from(row, 0), left.sign, second.from(row, 0), sum.from(row, 0), length);
        }
        sums.get(term).multiplyPart(left.sign == 0 ? first : sum, rows / 2, done, out);
      }
      cpu.buffers().give(sum.data());
    }

    private Rows quarter(int quarter, int column) {
      return quarters.from((quarter * steps + column / step) * room, 0);
    }
  }

  /** Sums one row of each product into a row of the upper or lower half of the result. */
  private void collect(Rows products, int lower, float scale, Rows out) {
    Arrays.fill(out.data(), out.at(), out.at() + widths[0] + widths[1], 0);
    for (int index = 0; index < TERMS.size(); index++) {
      Term term = TERMS.get(index);
      for (int half = 0; half < 2; half++) {
        int sign = term.signs.get(2 * lower + half);
        if (sign != 0) {
          int at = out.at() + half * widths[0];
          int length = Math.min(widths[term.half], filtersIn(half));
          cpu.arithmetic()
              .addScaled(
                  sign * scale, products.data(), products.start(index), out.data(), at, length);
        }
      }
    }
  }

  /** Returns a term's sum of quarters of the right factor, whose columns are the filters. */
  private Array filterSum(Array filters, Term term) {
    Array sum = Array.zeros(Shape.of(widths[term.half], halfDepth));
    addFilters(filters, term.right.first, 1, sum);
    addFilters(filters, term.right.second, term.right.sign, sum);
    return sum;
  }

  private void addFilters(Array filters, int quarter, int sign, Array sum) {
    // The halves of an odd depth share a column, which must count once.
    int skipped = quarter / 2 * (depth % 2);
    Rows from = Rows.of(filters).from(quarter % 2 * widths[0], start(quarter / 2) + skipped);
    Rows to = Rows.of(sum).from(0, skipped);
    for (int row = 0; row < Math.min(sum.shape().rows(), filtersIn(quarter % 2)); row++) {
      cpu.arithmetic()
          .addScaled(
              sign, from.data(), from.start(row), to.data(), to.start(row), halfDepth - skipped);
    }
  }

  private int filtersIn(int half) {
    int first = Math.min(count, widths[0]);
    return half == 0 ? first : count - first;
  }

  /** Returns where the first or second half of the depth starts. */
  private int start(int half) {
    return half * (depth - halfDepth);
  }
}
