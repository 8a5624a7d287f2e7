package dev.ventral.internal.cpu.hmax;

import dev.ventral.engine.op.DenseSift;
import dev.ventral.engine.op.FilterBank;
import dev.ventral.engine.op.Nearest;
import dev.ventral.engine.op.Pool;
import dev.ventral.internal.cpu.core.Machine;
import dev.ventral.internal.host.KernelTable;

/** Registers the operations of HMAX. */
public final class HmaxKernels {
  private HmaxKernels() {}

  public static void register(KernelTable table, Machine machine) {
    PlainLoops loops = machine.arithmetic().lanes() > 1 ? VectorLoops.load() : new PlainLoops();
    table.put(FilterBank.class, op -> new FilterBankKernel(machine, loops, op));
    table.put(Pool.class, op -> new PoolKernel(machine, loops, op));
    table.put(Nearest.class, op -> new NearestKernel(machine, loops, op));
    table.put(DenseSift.class, op -> new SiftKernel(machine, op));
  }
}
