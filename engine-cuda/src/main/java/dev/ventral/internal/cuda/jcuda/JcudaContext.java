package dev.ventral.internal.cuda.jcuda;

import static dev.ventral.internal.cuda.jcuda.Jcuda.check;

import dev.ventral.internal.cuda.driver.Driver;
import dev.ventral.internal.cuda.driver.Faults;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;

/** A device's primary context, which cuBLAS and other libraries in the process share. */
final class JcudaContext implements Driver.Context {
  private final CUdevice device;
  private final CUcontext context = new CUcontext();
  private final Map<String, CUmodule> modules = new HashMap<>();

  JcudaContext(CUdevice device) {
    this.device = device;
    check(JCudaDriver.cuDevicePrimaryCtxRetain(context, device), "opening the device");
  }

  /** Makes this the calling thread's context. If that fails, so does the call that follows. */
  void bind() {
    JCudaDriver.cuCtxSetCurrent(context);
  }

  @Override
  public long freeBytes() {
    long[] free = new long[1];
    bind();
    check(JCudaDriver.cuMemGetInfo(free, new long[1]), "measuring the device's memory");
    return free[0];
  }

  @Override
  public long allocate(long bytes) {
    CUdeviceptr address = new CUdeviceptr();
    bind();
    int status = JCudaDriver.cuMemAlloc(address, bytes);
    if (Faults.isOutOfMemory(status)) {
      return 0;
    }
    check(status, "allocating memory");
    return Handle.of(address);
  }

  @Override
  public void free(long address) {
    bind();
    JCudaDriver.cuMemFree(Jcuda.at(address));
  }

  @Override
  public synchronized Driver.Entry entry(String ptx, String name) {
    bind();
    CUmodule module = modules.get(ptx);
    if (module == null) {
      module = compile(ptx, name);
      modules.put(ptx, module);
    }
    CUfunction function = new CUfunction();
    check(JCudaDriver.cuModuleGetFunction(function, module, name), "loading the kernel " + name);
    String launching = "launching the kernel " + name;
    return (queue, blocks, blockRows, threads, arguments, size) -> {
      Pointer packed =
          Pointer.to(
              JCudaDriver.CU_LAUNCH_PARAM_BUFFER_POINTER,
              Pointer.to(arguments),
              JCudaDriver.CU_LAUNCH_PARAM_BUFFER_SIZE,
              ((JcudaQueue) queue).pointerTo(size),
              JCudaDriver.CU_LAUNCH_PARAM_END);
      bind();
      check(
          JCudaDriver.cuLaunchKernel(
              function,
              blocks,
              blockRows,
              1,
              threads,
              1,
              1,
              0,
              ((JcudaQueue) queue).stream(),
              null,
              packed),
          launching);
    };
  }

  @Override
  public Driver.Queue newQueue() {
    return new JcudaQueue(this);
  }

  @Override
  public void drain() {
    bind();
    JCudaDriver.cuCtxSynchronize();
  }

  @Override
  public synchronized void close() {
    bind();
    modules.values().forEach(JCudaDriver::cuModuleUnload);
    modules.clear();
    JCudaDriver.cuDevicePrimaryCtxRelease(device);
  }

  /** Of JCuda's loaders, only this one takes text that is outside the heap. */
  private static CUmodule compile(String ptx, String kernel) {
    byte[] text = (ptx + '\0').getBytes(StandardCharsets.UTF_8);
    Pointer source = Pointer.to(Jcuda.direct(text.length).put(0, text));
    Pointer noOptionValues = Pointer.to(Jcuda.direct(Long.BYTES));
    CUmodule module = new CUmodule();
    check(
        JCudaDriver.cuModuleLoadDataEx(module, source, 0, new int[0], noOptionValues),
        "loading the kernel " + kernel);
    return module;
  }
}
