package dev.ventral.internal.cpu.window;

import dev.ventral.engine.HostArray;
import dev.ventral.engine.op.Correlate;
import dev.ventral.internal.cpu.core.Lazy;
import dev.ventral.internal.cpu.core.Machine;
import dev.ventral.internal.cpu.core.Panels;
import java.util.function.Consumer;

/** Correlates the windows of an input with fixed filters, by the route that suits the input. */
public final class Correlator {
  private final Machine machine;
  private final Correlate op;
  private final Route.Chooser routes;
  private final Lazy<Panels> panels;

  public Correlator(Machine machine, Correlate op, Route.Chooser routes) {
    this.machine = machine;
    this.op = op;
    this.routes = routes;
    panels = new Lazy<>(() -> new Panels(machine, op.filters()));
  }

  /**
   * Hands the scores of all windows to a consumer, a block at a time and from several threads. A
   * block is valid only during that call. Windows of zeros may be left out.
   */
  public void run(HostArray input, Consumer<Scores> consumer) {
    Grid grid = Grid.of(op.window(), input.shape());
    if (grid.count() == 0) {
      return;
    }
    switch (routes.choose(op, input)) {
      case DENSE -> new DenseRoute(machine, op, panels.get(), input).run(consumer);
      case SPARSE -> new SparseRoute(machine, op, panels.get(), input.sparse()).run(consumer);
    }
  }

  /** Returns the memory of one copy of the filters. */
  public long bytes() {
    return op.filters().bytes();
  }
}
