package dev.ventral.internal.cpu;

import dev.ventral.engine.Op;
import dev.ventral.internal.cpu.coding.CodingKernels;
import dev.ventral.internal.cpu.core.Arithmetic;
import dev.ventral.internal.cpu.core.Buffers;
import dev.ventral.internal.cpu.core.CpuResources;
import dev.ventral.internal.cpu.core.Workers;
import dev.ventral.internal.cpu.fisher.FisherKernels;
import dev.ventral.internal.cpu.general.GeneralKernels;
import dev.ventral.internal.cpu.hmax.HmaxKernels;
import dev.ventral.internal.cpu.window.Route;
import dev.ventral.internal.cpu.window.WindowKernels;
import dev.ventral.internal.host.HostEngine;
import dev.ventral.internal.host.HostKernel;
import dev.ventral.internal.host.KernelTable;
import java.util.function.IntConsumer;

/** Pairs each operation with its tuned kernel. */
final class CpuEngine extends HostEngine {
  static final String NAME = "cpu";

  /** Rises whenever a change to a kernel changes the bits of its results. */
  private static final int REVISION = 4;

  private final CpuResources cpu;
  private final KernelTable kernels = new KernelTable();

  CpuEngine(int threads, Arithmetic arithmetic, Route.Chooser routes) {
    cpu = new CpuResources(new Workers(threads), arithmetic, new Buffers());
    GeneralKernels.register(kernels, cpu);
    WindowKernels.register(kernels, cpu, routes);
    CodingKernels.register(kernels, cpu, routes);
    HmaxKernels.register(kernels, cpu);
    FisherKernels.register(kernels, cpu);
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String fingerprint() {
    return "%s %d, %s, %s, Java %d"
        .formatted(
            NAME,
            REVISION,
            cpu.arithmetic().name(),
            System.getProperty("os.arch"),
            Runtime.version().feature());
  }

  @Override
  public boolean supports(Op op) {
    return kernels.contains(op);
  }

  @Override
  protected HostKernel kernelFor(Op op) {
    return kernels.kernelFor(op);
  }

  @Override
  protected void forEachItem(int items, IntConsumer work) {
    cpu.workers().forEach(items, work);
  }

  @Override
  public void close() {
    super.close();
    cpu.workers().close();
    cpu.buffers().clear();
  }
}
