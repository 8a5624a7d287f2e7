package dev.ventral.internal.cuda.device;

import dev.ventral.engine.EngineException;
import dev.ventral.engine.Precision;
import dev.ventral.internal.cuda.driver.Blas;
import dev.ventral.internal.cuda.driver.Cublas;
import dev.ventral.internal.cuda.driver.Driver;
import dev.ventral.internal.kernels.CudaKernel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** An open device. Thread-safe. */
public final class Device {
  private static final System.Logger LOG = System.getLogger(Device.class.getName());

  private static final int OLDEST_WITH_TF32 = 8;

  private final Driver.Card card;
  private final Driver.Context context;
  private final MemoryPool memory;
  private final Map<CudaKernel, Driver.Entry> entries = new ConcurrentHashMap<>();
  private final Deque<CudaStream> idleStreams = new ArrayDeque<>();
  private volatile @Nullable Cublas cublas;
  private GemmChoice gemm = new GemmChoice("", false, List.of());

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

  /** Returns what computes matrix products. */
  public GemmChoice gemm() {
    return gemm;
  }

  /**
   * Lends out an idle stream. Streams are kept, since pinned memory and handles are slow to make.
   */
  public synchronized CudaStream borrowStream() {
    return idleStreams.isEmpty() ? new CudaStream(this, context.newQueue()) : idleStreams.pop();
  }

  /** Waits for a stream's work, and takes the stream back even if that work failed. */
  public void giveBack(CudaStream stream) {
    try {
      stream.finish();
    } finally {
      synchronized (this) {
        idleStreams.push(stream);
      }
    }
  }

  /** Frees everything. Every stream and buffer must have been given back. */
  public synchronized void close() {
    memory.trim();
    idleStreams.forEach(CudaStream::close);
    idleStreams.clear();
    context.close();
  }

  Driver.Entry entry(CudaKernel kernel) {
    return entries.computeIfAbsent(
        kernel, unused -> context.entry(kernel.ptx(card.major()).text(), kernel.entry()));
  }

  Optional<Cublas> cublas() {
    return Optional.ofNullable(cublas);
  }

  private void chooseGemm(List<Cublas> installed) {
    List<String> notes = new ArrayList<>();
    CudaStream stream = borrowStream();
    try {
      for (Cublas candidate : installed) {
        cublas = candidate;
        try {
          tryProduct(stream);
          break;
        } catch (EngineException e) {
          String note = "%s cannot start: %s".formatted(candidate, candidate.explain(e, card));
          LOG.log(System.Logger.Level.WARNING, note);
          notes.add(note);
          stream.dropBlas();
          cublas = null;
        }
      }
      if (installed.isEmpty()) {
        notes.add("no cuBLAS was found (pip install nvidia-cublas-cu12 mends that)");
      }
      boolean hasTf32 = cublas != null && card.major() >= OLDEST_WITH_TF32;
      if (cublas == null) {
        notes.add("without cuBLAS, products are slower and fast precision changes nothing");
      } else if (!hasTf32) {
        notes.add("fast precision changes nothing below compute capability 8.0");
      }
      gemm = new GemmChoice(stream.blas().name(), hasTf32, List.copyOf(notes));
    } finally {
      giveBack(stream);
    }
  }

  /** A cuBLAS that is too old or too new for the card loads well, and fails its first product. */
  private void tryProduct(CudaStream stream) {
    Buffer square = memory.allocate(2 * Float.BYTES, stream);
    try {
      stream.upload(square.address(), new float[] {3, 0});
      stream.multiply(
          Blas.Product.ofRows(square.word(0), 1, square.word(0), 1, 1, square.word(1)),
          Precision.EXACT);
      stream.download(
          square.word(1),
          1,
          Float.BYTES,
          (pinned, first, count) -> {
            if (pinned.getFloat(0) != 9) {
              throw new EngineException("it gives a wrong product");
            }
          });
    } finally {
      memory.free(square, List.of(stream.ticket()));
    }
  }
}
