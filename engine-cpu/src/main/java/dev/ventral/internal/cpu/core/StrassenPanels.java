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

  /**
   * Sets {@code out} to the inner products of the rows of {@code left} with the filters, and pads
   * it with zeros to whole panels.
   *
   * @param scales a power of two for each row, which brings its norm near 1
   */
  public void multiply(Rows left, float[] scales, Rows out) {
    int height = Sizes.pieces(scales.length, 2);
    int room = Sizes.roundUp(height, Arithmetic.TILE_ROWS);
    Rows products = Rows.scratch(cpu.buffers(), TERMS.size() * room, widths[0]);
    cpu.workers()
        .forEach(
            TERMS.size(),
            term -> {
              Rows sum =
                  Rows.scratch(cpu.buffers(), room, LeftLayout.ROWS.suitableStride(halfDepth));
              for (int row = 0; row < height; row++) {
                addQuarters(left, scales, TERMS.get(term).left, row, sum.from(row, 0));
              }
              sums.get(term).multiply(sum, height, products.from(term * room, 0));
              cpu.buffers().give(sum.data());
            });
    for (int row = 0; row < scales.length; row++) {
      collect(products.from(row / 2, 0).every(room), row % 2, 1 / scales[row], out.from(row, 0));
    }
    cpu.buffers().give(products.data());
  }

  /**
   * Writes one row of a sum of the left factor's quarters. Its even rows are the upper half, and
   * its odd rows the lower; a last even row stands in for its missing partner.
   */
  private void addQuarters(Rows left, float[] scales, Sum sum, int row, Rows out) {
    int first = Math.min(2 * row + sum.first / 2, scales.length - 1);
    int second = Math.min(2 * row + sum.second / 2, scales.length - 1);
    Rows x = left.from(first, start(sum.first % 2));
    Rows y = left.from(second, start(sum.second % 2));
    cpu.arithmetic().combine(scales[first], x, sum.sign * scales[second], y, out, halfDepth);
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
