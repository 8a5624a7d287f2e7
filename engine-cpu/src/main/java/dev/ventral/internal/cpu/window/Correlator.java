package dev.ventral.internal.cpu.window;

import dev.ventral.engine.HostArray;
import dev.ventral.engine.op.Correlate;
import dev.ventral.internal.cpu.core.CpuResources;
import dev.ventral.internal.cpu.core.Lazy;
import dev.ventral.internal.cpu.core.Panels;
import dev.ventral.internal.cpu.core.StrassenPanels;
import dev.ventral.internal.cpu.tile.FilterTaps;
import dev.ventral.internal.cpu.tile.FourierFilters;
import dev.ventral.internal.cpu.tile.TiledFilters;
import dev.ventral.internal.cpu.tile.WinogradFilters;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Correlates the windows of an input with fixed filters, by the route that suits the input. */
public final class Correlator {
  /** Spares the work of scoring windows whose energy alone tells a consumer enough. */
  @FunctionalInterface
  public interface Screen {
    boolean needsScores(int window, double energy);
  }

  private final CpuResources cpu;
  private final Correlate op;
  private final Route.Chooser routes;
  private final Lazy<Panels> panels;
  private final Lazy<Optional<StrassenPanels>> strassen;
  private final Lazy<TiledFilters> fourier;
  private final Lazy<TiledFilters> winograd;

  public Correlator(CpuResources cpu, Correlate op, Route.Chooser routes) {
    this.cpu = cpu;
    this.op = op;
    this.routes = routes;
    panels = new Lazy<>(() -> new Panels(cpu, op.filters()));
    strassen =
        new Lazy<>(
            () ->
                Optional.of(op.filters())
                    .filter(filters -> StrassenPanels.suits(cpu, filters))
                    .map(filters -> new StrassenPanels(cpu, filters)));
    fourier = new Lazy<>(() -> new FourierFilters(cpu, taps(), Route.fourierSide(op)));
    winograd = new Lazy<>(() -> new WinogradFilters(cpu, taps()));
  }

  /**
   * Hands the scores of all windows to a consumer, a block at a time and from several threads. A
   * block is valid only during that call. Windows of zeros may be left out.
   */
  public void run(HostArray input, Consumer<Scores> consumer) {
    run(input, (window, energy) -> energy != 0, consumer);
  }

  /** Does likewise, but may leave out any window that a screen has turned down. */
  public void run(HostArray input, Screen screen, Consumer<Scores> consumer) {
    int count = Grid.of(op.window(), input.shape()).count();
    if (count == 0) {
      return;
    }
    Route route = routes.choose(op, input);
    int[] remaining;
    if (route.isTiled() && cpu.arithmetic().lanes() > 1) {
      TiledFilters filters = (route == Route.FOURIER ? fourier : winograd).get();
      remaining = new TileRoute(cpu, op, filters, input).run(consumer);
    } else if (route == Route.STRASSEN && strassen.get().isPresent()) {
      remaining = new StrassenRoute(cpu, op, strassen.get().get(), input).run(screen, consumer);
    } else {
      remaining = IntStream.range(0, count).toArray();
    }
    runDirect(
        route.isDirect() ? route : Route.direct(op, input), input, remaining, screen, consumer);
  }

  /** Returns the memory of one copy of the filters. */
  public long bytes() {
    return op.filters().bytes();
  }

  private void runDirect(
      Route route, HostArray input, int[] windows, Screen screen, Consumer<Scores> consumer) {
    if (windows.length == 0) {
      return;
    }
    if (route == Route.SPARSE) {
      new SparseRoute(cpu, op, panels.get(), input.sparse()).run(windows, consumer);
    } else {
      new DenseRoute(cpu, op, panels.get(), input).run(windows, screen, consumer);
    }
  }

  private FilterTaps taps() {
    return Phases.of(op).ofFilters(cpu, op);
  }
}
