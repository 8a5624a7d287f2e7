package dev.ventral.internal.cuda;

import dev.ventral.engine.Availability;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineException;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.EngineProvider;
import dev.ventral.engine.Precision;
import dev.ventral.internal.cuda.device.Device;
import dev.ventral.internal.cuda.driver.Cublas;
import dev.ventral.internal.cuda.driver.Driver;
import dev.ventral.internal.cuda.driver.Faults;
import dev.ventral.internal.cuda.driver.LibraryFolders;
import dev.ventral.internal.cuda.driver.Natives;
import dev.ventral.internal.cuda.op.Routes;
import dev.ventral.internal.kernels.Ptx;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/** Provides the engine {@code cuda}. */
public final class CudaProvider implements EngineProvider {
  private static final System.Logger LOG = System.getLogger(CudaProvider.class.getName());
  private static final AtomicBoolean SAID_EMULATED = new AtomicBoolean();

  @Override
  public String name() {
    return CudaEngine.NAME;
  }

  @Override
  public int priority() {
    return 200;
  }

  @Override
  public Availability probe() {
    try {
      Driver driver = Natives.driver();
      List<String> devices = usableCards(driver).stream().map(Driver.Card::description).toList();
      // Only opening a device shows which cuBLAS works on it: see CudaEngine.description.
      return new Availability(devices, "driver for CUDA " + Faults.cudaName(driver.version()));
    } catch (EngineException e) {
      return Availability.none(String.valueOf(e.getMessage()));
    } catch (RuntimeException | LinkageError e) {
      return Availability.none(
          "looking for the driver failed (%s); use the engine cpu".formatted(e));
    }
  }

  @Override
  public Engine open(EngineOptions options) {
    return open(options, Routes.BEST, cublas -> true, true);
  }

  /** Opens the engine with choices that only tests make. */
  static Engine open(
      EngineOptions options, Routes routes, Predicate<Cublas> allowed, boolean reuseMemory) {
    Driver driver = Natives.driver();
    List<Driver.Card> cards = usableCards(driver);
    if (options.device() >= cards.size()) {
      throw new EngineException(
          "there is no CUDA device %d; choose 0 to %d"
              .formatted(options.device(), cards.size() - 1));
    }
    Driver.Card card = cards.get(options.device());
    if (card.emulated() && !SAID_EMULATED.getAndSet(true)) {
      LOG.log(
          System.Logger.Level.WARNING,
          "The engine cuda is emulated on the CPU: this is not a GPU run, and its timings mean nothing");
    }
    List<Cublas> installed =
        Cublas.find(LibraryFolders.ofThisProcess(), driver.version()).stream()
            .filter(allowed)
            .toList();
    Device device = Device.open(driver, card, installed, reuseMemory);
    Precision precision = options.precision();
    if (precision == Precision.FAST && !device.gemm().hasTf32()) {
      LOG.log(System.Logger.Level.WARNING, "Using exact precision: " + device.gemm().description());
      precision = Precision.EXACT;
    }
    return new CudaEngine(device, driver.version(), routes, precision);
  }

  private static List<Driver.Card> usableCards(Driver driver) {
    List<Driver.Card> cards = driver.cards();
    Faults.checkVersion(driver.version());
    List<Driver.Card> usable =
        cards.stream().filter(card -> card.major() >= Ptx.OLDEST_CAPABILITY).toList();
    if (usable.isEmpty()) {
      throw new EngineException(
          "it needs a GPU of compute capability %d.0 or more, and the driver sees only %s; use the engine cpu"
              .formatted(
                  Ptx.OLDEST_CAPABILITY, cards.stream().map(Driver.Card::description).toList()));
    }
    return usable;
  }
}
