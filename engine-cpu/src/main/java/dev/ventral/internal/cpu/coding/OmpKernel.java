package dev.ventral.internal.cpu.coding;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.Correlate;
import dev.ventral.engine.op.MatMul;
import dev.ventral.engine.op.Omp;
import dev.ventral.internal.cpu.core.CpuResources;
import dev.ventral.internal.cpu.core.Product;
import dev.ventral.internal.cpu.core.Rows;
import dev.ventral.internal.cpu.core.Sizes;
import dev.ventral.internal.cpu.window.Correlator;
import dev.ventral.internal.cpu.window.Route;
import dev.ventral.internal.host.HostKernel;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Batch OMP: each block of correlations is coded while it is still in cache. */
final class OmpKernel implements HostKernel {
  /** Beyond both of these, the Gram rows of a whole group push each other out of the cache. */
  private static final int SHORT_CODE = 10;

  private static final int FEW_ATOMS = 127;

  private final CpuResources cpu;
  private final Omp op;
  private final Correlator correlator;
  private final boolean grouped;
  private final Rows gram;

  OmpKernel(CpuResources cpu, Omp op, Route.Chooser routes) {
    this.cpu = cpu;
    this.op = op;
    correlator =
        new Correlator(cpu, new Correlate(op.atoms(), op.window(), op.conditioning()), routes);
    int atoms = op.atoms().shape().rows();
    int lanes = cpu.arithmetic().lanes();
    grouped = lanes > 1 && (op.sparsity() <= SHORT_CODE || atoms <= FEW_ATOMS);
    int unit = grouped ? cpu.arithmetic().panelWidth() : cpu.arithmetic().stripWidth();
    gram = Rows.zeros(atoms, Sizes.roundUp(atoms, unit));
    new Product(cpu, MatMul.ROWS_BY_ROWS, op.atoms(), op.atoms()).into(gram);
  }

  @Override
  public List<HostArray> run(List<HostArray> inputs, List<Shape> outputs) {
    Codes codes = new Codes(outputs.get(0), op.sparsity());
    Queue<Pursuit> idle = new ConcurrentLinkedQueue<>();
    correlator.run(
        inputs.get(0),
        (window, energy) -> screen(window, energy, codes),
        scores -> {
          Pursuit pursuit = Objects.requireNonNullElseGet(idle.poll(), this::newPursuit);
          pursuit.code(scores, codes);
          idle.add(pursuit);
        });
    return List.of(codes.compact(), Array.of(outputs.get(1), codes.residuals));
  }

  @Override
  public long bytes() {
    return correlator.bytes() + (long) Float.BYTES * gram.data().length;
  }

  /** Returns whether a signal could take an atom. If not, all its energy is residual. */
  private boolean screen(int window, double energy, Codes codes) {
    double divisor = op.conditioning().divisorFor(energy);
    if (energy > Math.max(op.floor(), (double) op.maxError() * op.maxError()) * divisor * divisor) {
      return true;
    }
    codes.residuals[window] = (float) (energy / (divisor * divisor));
    return false;
  }

  private Pursuit newPursuit() {
    return grouped ? GroupPursuit.create(op, gram) : new SinglePursuit(op, gram, cpu.arithmetic());
  }
}
