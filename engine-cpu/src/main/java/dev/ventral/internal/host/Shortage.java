package dev.ventral.internal.host;

import dev.ventral.engine.EngineException;
import dev.ventral.engine.Op;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.Omp;
import dev.ventral.engine.op.PoolCells;
import java.util.List;

/** Says how much memory an operation wanted when the heap ran out. */
final class Shortage {
  private Shortage() {}

  /** Counts what the operation must hold at once; its scratch space comes on top. */
  static EngineException.OutOfMemory of(Op op, List<List<Shape>> outputs, long liveBytes) {
    long needed = liveBytes;
    if (op instanceof Omp omp) {
      Shape atoms = omp.atoms().shape();
      needed += Float.BYTES * ((long) atoms.rows() * atoms.rows() + 2 * atoms.size());
      needed += outputs.stream().mapToLong(item -> 8L * omp.sparsity() * item.get(0).rows()).sum();
    } else if (!(op instanceof PoolCells)) {
      needed +=
          outputs.stream()
              .flatMap(List::stream)
              .mapToLong(shape -> Float.BYTES * shape.size())
              .sum();
    }
    return new EngineException.OutOfMemory(
        "%s needs at least %d MB, besides other work, and the heap of %d MB ran out; raise it with -Xmx"
            .formatted(
                op.getClass().getSimpleName(),
                (needed >> 20) + 1,
                Runtime.getRuntime().maxMemory() >> 20));
  }
}
