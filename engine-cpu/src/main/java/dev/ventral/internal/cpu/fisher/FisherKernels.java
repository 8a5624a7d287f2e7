package dev.ventral.internal.cpu.fisher;

import dev.ventral.engine.op.FisherVector;
import dev.ventral.engine.op.MixtureMoments;
import dev.ventral.internal.cpu.core.CpuResources;
import dev.ventral.internal.host.KernelTable;

/** Registers the operations on Gaussian mixtures. */
public final class FisherKernels {
  private FisherKernels() {}

  public static void register(KernelTable table, CpuResources cpu) {
    PlainLoops loops = cpu.arithmetic().lanes() > 1 ? VectorLoops.load() : new PlainLoops();
    table.put(MixtureMoments.class, op -> new MomentsKernel(cpu, loops, op.mixture()));
    table.put(FisherVector.class, op -> new FisherKernel(cpu, loops, op));
  }
}
