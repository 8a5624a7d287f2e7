package dev.ventral.internal.cuda.device;

import dev.ventral.engine.EngineException;
import dev.ventral.engine.Precision;
import dev.ventral.internal.cuda.driver.Blas;
import dev.ventral.internal.cuda.driver.Driver;
import dev.ventral.internal.kernels.CudaKernel;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stream with its pinned memory and cuBLAS handle, which serves one scope at a time. Only {@link
 * #finish} and {@link #download} wait for the stream. Empty work is left out.
 */
public final class CudaStream {
  /** Stands for the work that a stream had been given at some moment. */
  public record Ticket(CudaStream stream, long queued) {
    boolean done() {
      return stream.finished >= queued;
    }
  }

  /** Moves {@code count} elements, from {@code first} on, between the heap and pinned memory. */
  public interface Transfer {
    /** Moves one part. */
    void move(ByteBuffer pinned, int first, int count);
  }

  /** Elements in device memory, and who takes them on the host. */
  public record Download(long address, int count, int elementBytes, Transfer reader) {}

  private final Device device;
  private final Driver.Queue queue;
  private final Staging staging;
  private final Arguments arguments = new Arguments();
  private @Nullable Blas blas;
  private long queued;
  private volatile long finished;

  CudaStream(Device device, Driver.Queue queue) {
    this.device = device;
    this.queue = queue;
    this.staging = new Staging(queue);
  }

  /** Returns the device. */
  public Device device() {
    return device;
  }

  /** Returns a ticket for all the work given so far. */
  public Ticket ticket() {
    return new Ticket(this, queued);
  }

  /** Launches a kernel. A value is a {@link Buffer}, long, int, boolean or float. */
  public void launch(CudaKernel kernel, Grid grid, Object... values) {
    int size = arguments.pack(kernel, grid, values);
    if (grid.blocks() > 0 && grid.rows() > 0) {
      queued++;
      device
          .entry(kernel)
          .launch(
              queue,
              Math.toIntExact(grid.blocks()),
              grid.rows(),
              grid.threads(),
              arguments.bytes(),
              size);
    }
  }

  /** Multiplies two matrices. */
  public void multiply(Blas.Product product, Precision precision) {
    long size = (long) product.rows() * product.columns();
    if (size == 0 || product.depth() == 0) {
      fill(product.result(), 0, size);
    } else {
      queued++;
      try {
        blas().multiply(product, precision);
      } catch (EngineException e) {
        // cuBLAS has one status for every fault of the device; the driver can say which it was.
        await();
        throw e;
      }
    }
  }

  /** Fills memory with copies of a 32-bit word. */
  public void fill(long address, int word, long count) {
    if (count > 0) {
      queued++;
      queue.fill(address, word, count);
    }
  }

  /** Copies within the device. */
  public void copy(long source, long target, long bytes) {
    if (bytes > 0) {
      queued++;
      queue.copy(source, target, bytes);
    }
  }

  /** Sends the elements that a writer gives, which it is not asked for once this returns. */
  public void upload(long address, int count, int elementBytes, Transfer writer) {
    queued++;
    staging.upload(address, count, elementBytes, writer);
  }

  /** Sends floats. */
  public void upload(long address, float[] values) {
    upload(
        address,
        values.length,
        Float.BYTES,
        (pinned, first, count) -> pinned.asFloatBuffer().put(values, first, count));
  }

  /** Waits for the work so far, and hands elements to a reader. */
  public void download(long address, int count, int elementBytes, Transfer reader) {
    download(List.of(new Download(address, count, elementBytes, reader)));
  }

  /** Makes several downloads, with one wait for as many as the pinned memory holds. */
  public void download(List<Download> downloads) {
    staging.download(downloads, this::await);
  }

  /** Waits for the work so far. */
  public void finish() {
    if (finished < queued) {
      await();
    }
  }

  Blas blas() {
    if (blas == null) {
      blas = device.cublas().map(cublas -> cublas.open(queue)).orElseGet(() -> new TiledBlas(this));
    }
    return blas;
  }

  /** Closes the handle, so that the next product asks the device for another. */
  void dropBlas() {
    if (blas != null) {
      blas.close();
      blas = null;
    }
  }

  void close() {
    dropBlas();
    staging.close();
    queue.close();
  }

  private void await() {
    queue.finish();
    finished = queued;
    staging.rewind();
  }
}
