package dev.ventral.internal.cpu.hmax;

import dev.ventral.engine.op.DenseSift;
import dev.ventral.engine.op.FilterBank;
import dev.ventral.engine.op.Nearest;
import dev.ventral.engine.op.Pool;
import dev.ventral.internal.cpu.core.CpuResources;
import dev.ventral.internal.host.KernelTable;

/** Registers the operations of HMAX. */
public final class HmaxKernels {
  private HmaxKernels() {}

  public static void register(KernelTable table, CpuResources cpu) {
    PlainLoops loops = cpu.arithmetic().lanes() > 1 ? VectorLoops.load() : new PlainLoops();
    table.put(FilterBank.class, op -> new FilterBankKernel(cpu, loops, op));
    table.put(Pool.class, op -> new PoolKernel(cpu, loops, op));
    table.put(Nearest.class, op -> new NearestKernel(cpu, loops, op));
    table.put(DenseSift.class, op -> new SiftKernel(cpu, op));
  }
}
