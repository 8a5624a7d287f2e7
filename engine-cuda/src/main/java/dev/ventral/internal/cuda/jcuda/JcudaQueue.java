package dev.ventral.internal.cuda.jcuda;

import static dev.ventral.internal.cuda.jcuda.Jcuda.at;
import static dev.ventral.internal.cuda.jcuda.Jcuda.check;

import dev.ventral.engine.EngineException;
import dev.ventral.internal.cuda.driver.Blas;
import dev.ventral.internal.cuda.driver.Driver;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import jcuda.Pointer;
import jcuda.driver.CUevent;
import jcuda.driver.CUevent_flags;
import jcuda.driver.CUstream;
import jcuda.driver.CUstream_flags;
import jcuda.driver.JCudaDriver;

/** A stream, and its pinned memory. */
final class JcudaQueue implements Driver.Queue {
  private final JcudaContext context;
  private final CUstream stream = new CUstream();
  private final ByteBuffer argumentSize = Jcuda.direct(Long.BYTES);

  JcudaQueue(JcudaContext context) {
    this.context = context;
    context.bind();
    check(
        JCudaDriver.cuStreamCreate(stream, CUstream_flags.CU_STREAM_NON_BLOCKING),
        "opening a stream");
  }

  CUstream stream() {
    return stream;
  }

  /** Returns a pointer to the size of a launch's arguments, which holds until the next launch. */
  Pointer pointerTo(long size) {
    return Pointer.to(argumentSize.putLong(0, size));
  }

  @Override
  public void bind() {
    context.bind();
  }

  @Override
  public long handle() {
    return Handle.of(stream);
  }

  @Override
  public void fill(long address, int word, long count) {
    bind();
    check(JCudaDriver.cuMemsetD32Async(at(address), word, count, stream), "filling memory");
  }

  @Override
  public void copy(long source, long target, long bytes) {
    bind();
    check(JCudaDriver.cuMemcpyDtoDAsync(at(target), at(source), bytes, stream), "copying");
  }

  @Override
  public Driver.Pinned pin(int bytes) {
    return new HostMemory(bytes);
  }

  @Override
  public Blas cublas12() {
    return JcublasBlas.open(this);
  }

  @Override
  public void finish() {
    bind();
    check(JCudaDriver.cuStreamSynchronize(stream), "waiting for results");
  }

  @Override
  public void close() {
    bind();
    JCudaDriver.cuStreamDestroy(stream);
  }

  private final class HostMemory implements Driver.Pinned {
    private final Pointer memory = new Pointer();
    private final CUevent event = new CUevent();

    HostMemory(int bytes) {
      bind();
      int flags = CUevent_flags.CU_EVENT_DISABLE_TIMING | CUevent_flags.CU_EVENT_BLOCKING_SYNC;
      check(JCudaDriver.cuEventCreate(event, flags), "making an event");
      try {
        check(JCudaDriver.cuMemHostAlloc(memory, bytes, 0), "pinning host memory");
      } catch (EngineException e) {
        JCudaDriver.cuEventDestroy(event);
        throw e;
      }
    }

    @Override
    public ByteBuffer slice(int offset, int bytes) {
      return memory.getByteBuffer(offset, bytes).order(ByteOrder.nativeOrder());
    }

    @Override
    public void upload(int offset, long address, int bytes) {
      bind();
      check(
          JCudaDriver.cuMemcpyHtoDAsync(at(address), memory.withByteOffset(offset), bytes, stream),
          "uploading");
    }

    @Override
    public void download(long address, int offset, int bytes) {
      bind();
      check(
          JCudaDriver.cuMemcpyDtoHAsync(memory.withByteOffset(offset), at(address), bytes, stream),
          "downloading");
    }

    @Override
    public void mark() {
      bind();
      check(JCudaDriver.cuEventRecord(event, stream), "uploading");
    }

    @Override
    public void awaitMark() {
      bind();
      check(JCudaDriver.cuEventSynchronize(event), "uploading");
    }

    @Override
    public void close() {
      bind();
      JCudaDriver.cuEventDestroy(event);
      JCudaDriver.cuMemFreeHost(memory);
    }
  }
}
