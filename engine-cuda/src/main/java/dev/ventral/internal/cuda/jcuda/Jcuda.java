package dev.ventral.internal.cuda.jcuda;

import dev.ventral.internal.cuda.driver.Faults;
import dev.ventral.internal.cuda.driver.JcudaLoader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashSet;
import java.util.Set;
import jcuda.JCudaVersion;
import jcuda.LibUtils;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUresult;

/** What the classes of the binding share. */
final class Jcuda {
  private static final Set<String> LOADED = new HashSet<>();

  private Jcuda() {}

  /** Loads one of JCuda's libraries, then runs the first use of the class that asks for it. */
  static synchronized void load(String library, Runnable firstUse) {
    if (!LOADED.contains(library)) {
      String name = LibUtils.createPlatformLibraryName(library + "-" + JCudaVersion.get());
      ((JcudaLoader) Jcuda.class.getClassLoader())
          .withLibrary(
              name,
              file -> {
                // Were the load to fail inside JCuda, it would try the shared temporary folder.
                System.load(file.toString());
                firstUse.run();
              });
      LOADED.add(library);
    }
  }

  static void check(int status, String doing) {
    if (status != CUresult.CUDA_SUCCESS) {
      throw Faults.ofDriver(status, CUresult.stringFor(status), doing);
    }
  }

  /**
   * Returns memory outside the heap. JCuda pins a heap array for the length of a call, and before
   * Java 25 that holds off the collector, which can fail another thread's allocation.
   */
  static ByteBuffer direct(int bytes) {
    return ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder());
  }

  static CUdeviceptr at(long address) {
    return new CUdeviceptr().withByteOffset(address);
  }
}
