package dev.ventral.internal.cpu.window;

import dev.ventral.engine.HostArray;
import dev.ventral.engine.SparseArray;
import dev.ventral.engine.op.Correlate;
import dev.ventral.internal.cpu.core.Sizes;
import dev.ventral.internal.cpu.tile.WinogradFilters;
import java.util.Comparator;
import java.util.stream.Stream;

/**
 * A way to correlate windows with filters.
 *
 * <p>Costs are counted in multiply-adds for each filter, at the speed of a dense product.
 */
public enum Route {
  /** Copies windows out and multiplies them by the filters. */
  DENSE,
  /** Does likewise by Strassen's product, if the filters have norms near 1. */
  STRASSEN,
  /** Adds up the filters' values at each stored entry of a window. */
  SPARSE,
  /** Multiplies the spectra of tiles and filters. */
  FOURIER,
  /** Uses Winograd's minimal filtering on tiles. */
  WINOGRAD;

  /** The cost of a stored entry, which must load the values that it multiplies. */
  private static final double SPARSE_ENTRY = 2.2;

  /** The cost of fetching a value of the transformed filters from memory. */
  private static final double FETCH = 8;

  /** The cost of transforming one value of a tile back. */
  private static final double INVERSE = 30;

  /** The cost of transforming one value of an input tile, which all the filters share. */
  private static final double FORWARD = 150;

  /** The cost of Strassen's sums for one value of a window, which all the filters share. */
  private static final double STRASSEN_SUMS = 60;

  /** The cost of adding up Strassen's products, for each window. */
  private static final double STRASSEN_RESULTS = 60;

  /** The most values in one operation's transformed filters. */
  private static final long MOST_TRANSFORMED = 1 << 27;

  /** Picks a route for one item. */
  @FunctionalInterface
  public interface Chooser {
    Route choose(Correlate op, HostArray input);
  }

  /** Returns the fastest route. It follows from the operation and this one item alone. */
  public static Route suiting(Correlate op, HostArray input) {
    return cheapest(Stream.of(values()), op, input);
  }

  /** Returns the faster of the direct routes. */
  static Route direct(Correlate op, HostArray input) {
    return cheapest(Stream.of(values()).filter(Route::isDirect), op, input);
  }

  /** Returns the side of an operation's Fourier tiles. Larger ones take four times the memory. */
  static int fourierSide(Correlate op) {
    Phases phases = Phases.of(op);
    return phases.taps() > 11 ? 32 : 16;
  }

  /** Returns whether this route can run an operation. */
  public boolean canRun(Correlate op) {
    if (!isTiled()) {
      return this != SPARSE || !op.conditioning().centred();
    }
    if (op.window().stride() >= op.window().side()) {
      return false;
    }
    Phases phases = Phases.of(op);
    int side = tileSide(op);
    int taps = phases.taps();
    boolean fits =
        this == FOURIER
            ? taps <= side
            : taps >= WinogradFilters.LEAST_TAPS && taps <= WinogradFilters.MOST_TAPS;
    return fits && (long) side * side * phases.channels() * paddedFilters(op) <= MOST_TRANSFORMED;
  }

  /** Returns whether this route treats each window by itself. */
  boolean isDirect() {
    return this == DENSE || this == SPARSE;
  }

  boolean isTiled() {
    return this == FOURIER || this == WINOGRAD;
  }

  private static Route cheapest(Stream<Route> routes, Correlate op, HostArray input) {
    return routes
        .filter(route -> route.canRun(op))
        .min(Comparator.comparingDouble(route -> route.cost(op, input)))
        .orElseThrow();
  }

  /** Fewer rows would not pay for making and fetching the filters' sums. */
  private static boolean isLargeMatrix(Correlate op, Grid grid) {
    return op.window().side() == 1
        && grid.count() >= 2 * StrassenRoute.BLOCK
        && 2 * op.filters().shape().size() <= MOST_TRANSFORMED;
  }

  private int tileSide(Correlate op) {
    return this == FOURIER ? fourierSide(op) : WinogradFilters.SIDE;
  }

  /** Counts the filters with the padding of the widest panels. */
  private static int paddedFilters(Correlate op) {
    return Sizes.roundUp(op.filters().shape().rows(), 80);
  }

  private double cost(Correlate op, HostArray input) {
    Grid grid = Grid.of(op.window(), input.shape());
    double dense = (double) grid.count() * grid.length();
    return switch (this) {
      case DENSE -> dense;
      case STRASSEN ->
          isLargeMatrix(op, grid)
              ? dense * (7.0 / 8 + STRASSEN_SUMS / paddedFilters(op))
                  + grid.count() * STRASSEN_RESULTS
              : Double.POSITIVE_INFINITY;
      case SPARSE ->
          input instanceof SparseArray sparse
              ? dense * SPARSE_ENTRY * sparse.entries() / input.shape().size()
              : Double.POSITIVE_INFINITY;
      case FOURIER, WINOGRAD -> {
        Phases phases = Phases.of(op);
        int side = tileSide(op);
        int span = side - phases.taps() + 1;
        double tiles = (double) Sizes.pieces(grid.down(), span) * Sizes.pieces(grid.across(), span);
        double perChannel = (this == FOURIER ? 2 : 1) + FORWARD / paddedFilters(op);
        yield side
            * side
            * (tiles * (phases.channels() * perChannel + INVERSE) + phases.channels() * FETCH);
      }
    };
  }
}
