package dev.ventral.internal.cuda.driver;

import dev.ventral.engine.EngineException;
import dev.ventral.internal.kernels.Ptx;

/** Turns the status codes of the driver and cuBLAS into errors that say what to do. */
public final class Faults {
  private static final int OUT_OF_MEMORY = 2;
  private static final int CUBLAS_OUT_OF_MEMORY = 3;
  private static final String NEEDED_DRIVER =
      "install NVIDIA driver 525 or later, which runs CUDA " + cudaName(Ptx.OLDEST_CUDA);

  private Faults() {}

  /** Returns whether a status of the driver says that memory ran out. */
  public static boolean isOutOfMemory(int status) {
    return status == OUT_OF_MEMORY;
  }

  /** Describes a call to the driver that failed while {@code doing} something. */
  public static EngineException ofDriver(int status, String statusName, String doing) {
    String message = "CUDA failed while %s (%s): %s".formatted(doing, statusName, advice(status));
    return isOutOfMemory(status)
        ? new EngineException.OutOfMemory(message)
        : new EngineException(message);
  }

  /** Throws if a call to cuBLAS failed. */
  public static void checkCublas(int status) {
    if (status == CUBLAS_OUT_OF_MEMORY) {
      throw new EngineException.OutOfMemory("cuBLAS found no room: " + advice(OUT_OF_MEMORY));
    }
    if (status != 0) {
      throw new EngineException(
          "cuBLAS failed with status %d; check the device with nvidia-smi, and that this cuBLAS supports it"
              .formatted(status));
    }
  }

  /** Throws if a driver is too old to load the kernels. */
  public static void checkVersion(int version) {
    if (version < Ptx.OLDEST_CUDA) {
      throw new EngineException(
          "the NVIDIA driver runs only CUDA %s; %s".formatted(cudaName(version), NEEDED_DRIVER));
    }
  }

  /** Spells out the number by which the driver gives a CUDA version. */
  public static String cudaName(int version) {
    return version / 1000 + "." + version % 1000 / 10;
  }

  private static String advice(int status) {
    return switch (status) {
      case OUT_OF_MEMORY ->
          "memory ran out; stop other programs on the device, or choose another device";
      case 34 -> "libcuda is the toolkit's stub; take its stubs folder off the library path";
      case 35, 222 -> "the driver is too old for the kernels; " + NEEDED_DRIVER;
      case 46 -> "the device is reserved by another process; wait for it, or choose another device";
      case 100 ->
          "the driver sees no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES, and start a container with --gpus all";
      case 221 -> "the driver's PTX compiler is missing; install the whole NVIDIA driver";
      case 803, 804 ->
          "the driver's library and kernel module do not match; restart the machine after a driver update";
      case 702 -> "a kernel ran past the display's time limit; use a device with no display";
      case 1, 218, 701 ->
          "the launch or call was refused; please report this, and use the engine cpu meanwhile";
      case 700, 710, 714, 715, 716, 717, 718, 719 ->
          "a kernel failed, and the device cannot be used again by this process; please report this, and use the engine cpu meanwhile";
      case 214, 709, 999 ->
          "the device was lost; check it with nvidia-smi and the system log, then start again";
      default -> "check the device with nvidia-smi, then start again";
    };
  }
}
