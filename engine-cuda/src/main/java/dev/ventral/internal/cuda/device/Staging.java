package dev.ventral.internal.cuda.device;

import dev.ventral.internal.cuda.driver.Driver;
import java.util.ArrayList;
import java.util.List;

/**
 * A ring of pinned blocks through which one stream's copies pass. While the device fetches one
 * block the host fills the next, and it waits only on coming round to a block that is still in use.
 */
final class Staging {
  private static final int BLOCKS = 8;
  private static final int BLOCK_BYTES = 4 << 20;
  private static final int ALIGNMENT = 64;

  private final Driver.Queue queue;
  private final List<Driver.Pinned> blocks = new ArrayList<>();
  private int current;
  private int used;

  Staging(Driver.Queue queue) {
    this.queue = queue;
  }

  void upload(long address, int count, int elementBytes, CudaStream.Transfer writer) {
    int most = BLOCK_BYTES / elementBytes;
    for (int done = 0; done < count; ) {
      int part = Math.min(most, count - done);
      int offset = reserve(part * elementBytes);
      Driver.Pinned block = blocks.get(current);
      writer.move(block.slice(offset, part * elementBytes), done, part);
      block.upload(offset, address + (long) done * elementBytes, part * elementBytes);
      done += part;
    }
  }

  /** Calls {@code finish}, which waits for the stream, before it reads each part. */
  void download(
      long address, int count, int elementBytes, Runnable finish, CudaStream.Transfer reader) {
    int most = BLOCK_BYTES / elementBytes;
    for (int done = 0; done < count; ) {
      int part = Math.min(most, count - done);
      int offset = reserve(part * elementBytes);
      Driver.Pinned block = blocks.get(current);
      block.download(address + (long) done * elementBytes, offset, part * elementBytes);
      finish.run();
      reader.move(block.slice(offset, part * elementBytes), done, part);
      done += part;
    }
  }

  /** Starts again from the first block, once the stream is idle. */
  void rewind() {
    current = 0;
    used = 0;
  }

  void close() {
    blocks.forEach(Driver.Pinned::close);
  }

  private int reserve(int bytes) {
    if (used + bytes > BLOCK_BYTES) {
      blocks.get(current).mark();
      current = (current + 1) % BLOCKS;
      used = 0;
      if (current < blocks.size()) {
        blocks.get(current).awaitMark();
      }
    }
    if (current == blocks.size()) {
      blocks.add(queue.pin(BLOCK_BYTES));
    }
    int offset = used;
    used += (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return offset;
  }
}
