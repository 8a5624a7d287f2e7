package dev.ventral.internal.cuda.device;

import dev.ventral.engine.EngineException;
import dev.ventral.engine.Precision;
import dev.ventral.internal.cuda.driver.Blas;
import dev.ventral.internal.cuda.driver.Cublas;
import dev.ventral.internal.cuda.driver.Driver;
import dev.ventral.internal.kernels.Kernel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** An open device. Thread-safe. */
public final class Device {
  private static final System.Logger LOG = System.getLogger(Device.class.getName());

  private final Driver.Card card;
  private final Driver.Context context;
  private final MemoryPool memory;
  private final Map<Kernel, Driver.Entry> entries = new ConcurrentHashMap<>();
  private final Deque<Lane> idleLanes = new ArrayDeque<>();
  private volatile @Nullable Cublas cublas;
  private String gemmName = "";

  private Device(Driver.Card card, Driver.Context context, boolean reuseMemory) {
    this.card = card;
    this.context = context;
    this.memory = new MemoryPool(context, reuseMemory);
  }

  /** Opens a device with the first cuBLAS that works on it, or else with our own kernel. */
  public static Device open(
      Driver driver, Driver.Card card, List<Cublas> installed, boolean reuseMemory) {
    Driver.Context context = driver.open(card);
    Device device = null;
    try {
      device = new Device(card, context, reuseMemory);
      device.chooseGemm(installed);
      return device;
    } catch (RuntimeException e) {
      if (device == null) {
        context.close();
      } else {
        device.close();
      }
      throw e;
    }
  }

  /** Returns what the device is. */
  public Driver.Card card() {
    return card;
  }

  /** Returns the device's memory. */
  public MemoryPool memory() {
    return memory;
  }

  /** Names what computes matrix products. */
  public String gemmName() {
    return gemmName;
  }

  /** Lends out an idle lane. Lanes are kept, since pinned memory and handles are slow to make. */
  public synchronized Lane borrowLane() {
    return idleLanes.isEmpty() ? new Lane(this, context.newQueue()) : idleLanes.pop();
  }

  /** Waits for a lane's work, and takes the lane back even if that work failed. */
  public void giveBack(Lane lane) {
    try {
      lane.finish();
    } finally {
      synchronized (this) {
        idleLanes.push(lane);
      }
    }
  }

  /** Frees everything. Every lane and buffer must have been given back. */
  public synchronized void close() {
    memory.trim();
    idleLanes.forEach(Lane::close);
    idleLanes.clear();
    context.close();
  }

  Driver.Entry entry(Kernel kernel) {
    return entries.computeIfAbsent(
        kernel, unused -> context.entry(kernel.ptx().text(), kernel.entry()));
  }

  Optional<Cublas> cublas() {
    return Optional.ofNullable(cublas);
  }

  private void chooseGemm(List<Cublas> installed) {
    Lane lane = borrowLane();
    try {
      for (Cublas candidate : installed) {
        cublas = candidate;
        try {
          tryProduct(lane);
          break;
        } catch (EngineException e) {
          LOG.log(System.Logger.Level.WARNING, "Not using {0}: {1}", candidate, e.getMessage());
          lane.dropBlas();
          cublas = null;
        }
      }
      gemmName = lane.blas().name();
    } finally {
      giveBack(lane);
    }
  }

  /** A cuBLAS that is too old or too new for the card loads well, and fails its first product. */
  private void tryProduct(Lane lane) {
    Buffer square = memory.allocate(2 * Float.BYTES, lane);
    try {
      lane.upload(square.address(), new float[] {3, 0});
      lane.multiply(
          Blas.Product.ofRows(square.word(0), 1, square.word(0), 1, 1, square.word(1)),
          Precision.EXACT);
      lane.download(
          square.word(1),
          1,
          Float.BYTES,
          (pinned, first, count) -> {
            if (pinned.getFloat(0) != 9) {
              throw new EngineException("it gives a wrong product");
            }
          });
    } finally {
      memory.free(square, List.of(lane.ticket()));
    }
  }
}
