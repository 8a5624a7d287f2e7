package dev.ventral.engine;

/** How to open an engine. Immutable. */
public final class EngineOptions {
  private final int device;
  private final int threads;
  private final Precision precision;

  private EngineOptions(int device, int threads, Precision precision) {
    this.device = device;
    this.threads = threads;
    this.precision = precision;
  }

  /** Returns the first device, every processor and exact precision. */
  public static EngineOptions defaults() {
    return new EngineOptions(0, Runtime.getRuntime().availableProcessors(), Precision.EXACT);
  }

  /** Chooses a device by its index in {@link Availability#devices()}. */
  public EngineOptions withDevice(int device) {
    if (device < 0) {
      throw new IllegalArgumentException("devices are numbered from 0, not " + device);
    }
    return new EngineOptions(device, threads, precision);
  }

  /** Limits the threads that compute at once, callers included. */
  public EngineOptions withThreads(int threads) {
    if (threads < 1 || threads > 4096) {
      throw new IllegalArgumentException("threads must be from 1 to 4096, not " + threads);
    }
    return new EngineOptions(device, threads, precision);
  }

  /** Chooses the precision. */
  public EngineOptions withPrecision(Precision precision) {
    return new EngineOptions(device, threads, precision);
  }

  /** Returns the index of the device. */
  public int device() {
    return device;
  }

  /** Returns the most threads that compute at once. */
  public int threads() {
    return threads;
  }

  /** Returns the precision. */
  public Precision precision() {
    return precision;
  }
}
