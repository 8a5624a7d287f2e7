package dev.ventral.internal.cpu;

import dev.ventral.engine.Op;
import dev.ventral.internal.cpu.coding.CodingKernels;
import dev.ventral.internal.cpu.core.Arithmetic;
import dev.ventral.internal.cpu.core.Buffers;
import dev.ventral.internal.cpu.core.Machine;
import dev.ventral.internal.cpu.core.Workers;
import dev.ventral.internal.cpu.general.GeneralKernels;
import dev.ventral.internal.cpu.hmax.HmaxKernels;
import dev.ventral.internal.cpu.window.Route;
import dev.ventral.internal.cpu.window.WindowKernels;
import dev.ventral.internal.host.HostEngine;
import dev.ventral.internal.host.Kernel;
import dev.ventral.internal.host.KernelTable;
import java.util.function.IntConsumer;

/** Pairs each operation with its tuned kernel. */
final class CpuEngine extends HostEngine {
  static final String NAME = "cpu";

  /** Rises whenever a change to a kernel changes the bits of its results. */
  private static final int REVISION = 1;

  private final Machine machine;
  private final KernelTable kernels = new KernelTable();

  CpuEngine(int threads, Arithmetic arithmetic, Route.Chooser routes) {
    machine = new Machine(new Workers(threads), arithmetic, new Buffers());
    GeneralKernels.register(kernels, machine);
    WindowKernels.register(kernels, machine, routes);
    CodingKernels.register(kernels, machine, routes);
    HmaxKernels.register(kernels, machine);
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
            machine.arithmetic().name(),
            System.getProperty("os.arch"),
            Runtime.version().feature());
  }

  @Override
  protected Kernel kernelFor(Op op) {
    return kernels.kernelFor(op);
  }

  @Override
  protected void forEachItem(int items, IntConsumer work) {
    machine.workers().forEach(items, work);
  }

  @Override
  public void close() {
    super.close();
    machine.workers().close();
    machine.buffers().clear();
  }
}
