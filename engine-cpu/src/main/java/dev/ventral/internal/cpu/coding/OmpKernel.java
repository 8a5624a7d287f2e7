package dev.ventral.internal.cpu.coding;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.Correlate;
import dev.ventral.engine.op.MatMul;
import dev.ventral.engine.op.Omp;
import dev.ventral.internal.cpu.core.Machine;
import dev.ventral.internal.cpu.core.Product;
import dev.ventral.internal.cpu.core.Rows;
import dev.ventral.internal.cpu.core.Sizes;
import dev.ventral.internal.cpu.window.Correlator;
import dev.ventral.internal.cpu.window.Route;
import dev.ventral.internal.host.Kernel;
import java.util.List;

/** Batch OMP: each block of correlations is coded while it is still in cache. */
final class OmpKernel implements Kernel {
  private final Machine machine;
  private final Omp op;
  private final Correlator correlator;
  private final Rows gram;

  OmpKernel(Machine machine, Omp op, Route.Chooser routes) {
    this.machine = machine;
    this.op = op;
    correlator =
        new Correlator(machine, new Correlate(op.atoms(), op.window(), op.conditioning()), routes);
    int atoms = op.atoms().shape().rows();
    gram = Rows.zeros(atoms, Sizes.roundUp(atoms, machine.arithmetic().panelWidth()));
    new Product(machine, MatMul.ROWS_BY_ROWS, op.atoms(), op.atoms()).into(gram);
  }

  @Override
  public List<HostArray> run(List<HostArray> inputs, List<Shape> outputs) {
    Codes codes = new Codes(outputs.get(0), op.sparsity());
    correlator.run(
        inputs.get(0),
        (window, energy) -> screen(window, energy, codes),
        scores -> newPursuit().code(scores, codes));
    return List.of(codes.compact(), Array.of(outputs.get(1), codes.residuals));
  }

  @Override
  public long bytes() {
    return correlator.bytes() + (long) Float.BYTES * gram.data().length;
  }

  /** Returns whether a signal could take an atom. If not, all its energy is residual. */
  private boolean screen(int window, double energy, Codes codes) {
    double divisor = op.conditioning().divisorFor(energy);
    if (energy > op.floor() * divisor * divisor) {
      return true;
    }
    codes.residuals[window] = (float) (energy / (divisor * divisor));
    return false;
  }

  private GroupPursuit newPursuit() {
    return machine.arithmetic().lanes() > 1
        ? VectorPursuit.create(op, gram)
        : new PlainPursuit(op, gram);
  }
}
