package dev.ventral.internal.cuda;

import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineException;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Precision;
import dev.ventral.internal.cuda.device.CudaStream;
import dev.ventral.internal.cuda.device.Device;
import dev.ventral.internal.cuda.driver.Driver;
import dev.ventral.internal.cuda.driver.Faults;
import dev.ventral.internal.cuda.op.OpContext;
import dev.ventral.internal.cuda.op.Operations;
import dev.ventral.internal.cuda.op.Routes;
import dev.ventral.internal.kernels.CudaKernel;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** One device, and the scopes, plans and kept arrays that are open on it. */
final class CudaEngine implements Engine {
  static final String NAME = "cuda";

  private static final System.Logger LOG = System.getLogger(CudaEngine.class.getName());

  private final Device device;
  private final int driverVersion;
  private final Routes routes;
  private final Precision precision;
  private final Set<CudaScope> scopes = ConcurrentHashMap.newKeySet();
  private final Set<SharedMemory> shared = ConcurrentHashMap.newKeySet();
  private boolean closed;

  CudaEngine(Device device, int driverVersion, Routes routes, Precision precision) {
    this.device = device;
    this.driverVersion = driverVersion;
    this.routes = routes;
    this.precision = precision;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public boolean supports(Op op) {
    return Operations.contains(op);
  }

  /** Prepares on a stream of its own, and waits only for that, so any scope can run the plan. */
  @Override
  public Plan prepare(Op op) {
    try (CudaScope scope = newScope()) {
      return scope.prepare(op);
    }
  }

  @Override
  public synchronized CudaScope newScope() {
    if (closed) {
      throw new IllegalStateException("engine cuda is closed");
    }
    CudaScope scope = new CudaScope(this, device.borrowStream());
    scopes.add(scope);
    return scope;
  }

  @Override
  public String fingerprint() {
    Driver.Card card = device.card();
    return String.join(
        ", ",
        NAME + " " + CudaKernel.revision(),
        card.emulated() ? "emulated" : card.name(),
        "driver " + Faults.cudaName(driverVersion),
        device.gemm().name(),
        precision.name().toLowerCase(Locale.ROOT));
  }

  @Override
  public String description() {
    return device.gemm().description();
  }

  @Override
  public long budgetBytes() {
    return device.memory().budget();
  }

  @Override
  public long liveBytes() {
    return device.memory().live();
  }

  /** The smallest layers have a few hundred windows an image, and a product wants thousands. */
  @Override
  public int preferredBatch() {
    return Math.max(4, Math.min(32, device.card().multiprocessors() / 4));
  }

  /** Three overlap upload, work and download. */
  @Override
  public OptionalInt concurrentScopes() {
    return OptionalInt.of(3);
  }

  @Override
  public boolean isAccelerator() {
    return true;
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      for (CudaScope scope : scopes) {
        try {
          scope.close();
        } catch (EngineException e) {
          LOG.log(System.Logger.Level.DEBUG, "Work failed whose results were never read", e);
        }
      }
      shared.forEach(SharedMemory::close);
      device.close();
    }
  }

  Device device() {
    return device;
  }

  OpContext newContext(CudaStream stream) {
    return new OpContext(stream, routes, precision);
  }

  void adopt(SharedMemory memory) {
    shared.add(memory);
  }

  void forget(SharedMemory memory) {
    shared.remove(memory);
  }

  void forget(CudaScope scope) {
    scopes.remove(scope);
  }
}
