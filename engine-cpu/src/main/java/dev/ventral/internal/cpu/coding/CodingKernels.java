package dev.ventral.internal.cpu.coding;

import dev.ventral.engine.op.CodeStatistics;
import dev.ventral.engine.op.Omp;
import dev.ventral.engine.op.PoolCells;
import dev.ventral.engine.op.PoolPyramid;
import dev.ventral.internal.cpu.core.CpuResources;
import dev.ventral.internal.cpu.window.Route;
import dev.ventral.internal.host.KernelTable;
import java.util.List;

/** Registers the operations that make or take sparse codes. */
public final class CodingKernels {
  private CodingKernels() {}

  public static void register(KernelTable table, CpuResources cpu, Route.Chooser routes) {
    table.put(Omp.class, op -> new OmpKernel(cpu, op, routes));
    table.put(CodeStatistics.class, op -> new StatisticsKernel(cpu));
    table.put(
        PoolCells.class,
        op -> (in, out) -> List.of(SignedPooling.cells(cpu, op, in.get(0).sparse(), out.get(0))));
    table.put(
        PoolPyramid.class,
        op -> (in, out) -> List.of(SignedPooling.pyramid(op, in.get(0).sparse(), out.get(0))));
  }
}
