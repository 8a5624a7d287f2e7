package dev.ventral.internal.cuda;

import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineException;
import dev.ventral.engine.EngineOptions;
import dev.ventral.internal.cuda.op.Routes;
import org.junit.jupiter.api.Assumptions;

/** Opens the engine with one way of multiplying matrices. */
enum Gemm {
  CUBLAS_13(13, "cuBLAS 13."),
  CUBLAS_12(12, "cuBLAS 12."),
  OWN(0, "own GEMM");

  private final int major;
  private final String named;

  Gemm(int major, String named) {
    this.major = major;
    this.named = named;
  }

  /** Opens the engine as users get it, but for the GEMM. */
  Engine open(EngineOptions options) {
    return open(options, Routes.BEST, true);
  }

  /** A real machine may lack this cuBLAS, which skips the test; the emulator has both. */
  Engine open(EngineOptions options, Routes routes, boolean reuseMemory) {
    Engine engine;
    try {
      engine = CudaProvider.open(options, routes, cublas -> cublas.major() == major, reuseMemory);
    } catch (EngineException e) {
      throw new AssertionError("the engine must start", e);
    }
    if (!engine.fingerprint().contains(named)) {
      engine.close();
      Assumptions.assumeFalse(Emulator.REPLACED, this + " is not installed");
      throw new AssertionError(this + " did not load");
    }
    return engine;
  }
}
