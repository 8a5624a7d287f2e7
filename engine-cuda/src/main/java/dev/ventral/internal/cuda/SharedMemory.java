package dev.ventral.internal.cuda;

import dev.ventral.internal.cuda.device.Buffer;
import dev.ventral.internal.cuda.device.CudaStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Device memory that any stream may read. It goes back to the pool when its last holder lets go,
 * and is reused only once the work that read it has finished.
 */
final class SharedMemory {
  private final CudaEngine engine;
  private final List<Buffer> buffers;
  private final Map<CudaStream, CudaStream.Ticket> lastUses = new HashMap<>();
  private int holders = 1;

  /** Takes over buffers that a stream has written. The caller is the first holder. */
  SharedMemory(CudaEngine engine, List<Buffer> buffers, CudaStream writer) {
    this.engine = engine;
    this.buffers = buffers;
    lastUses.put(writer, writer.ticket());
    engine.adopt(this);
  }

  /** Adds a holder, or returns false if the memory is gone. */
  synchronized boolean hold() {
    if (holders > 0) {
      holders++;
    }
    return holders > 0;
  }

  /** Removes a holder whose work on a stream may still be running. */
  synchronized void release(CudaStream stream) {
    lastUses.put(stream, stream.ticket());
    release();
  }

  /** Removes a holder. */
  synchronized void release() {
    if (holders == 1) {
      close();
    } else if (holders > 1) {
      holders--;
    }
  }

  /** Frees the memory, whoever holds it. */
  synchronized void close() {
    if (holders > 0) {
      holders = 0;
      List<CudaStream.Ticket> users = List.copyOf(lastUses.values());
      buffers.forEach(buffer -> engine.device().memory().free(buffer, users));
      engine.forget(this);
    }
  }
}
