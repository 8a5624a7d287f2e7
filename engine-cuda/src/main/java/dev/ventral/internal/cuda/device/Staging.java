package dev.ventral.internal.cuda.device;

import dev.ventral.internal.cuda.driver.Driver;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * A ring of pinned blocks through which one stream's copies pass. While the device fetches one half
 * of the ring the host fills the other, and it waits only on coming round to a half still in use.
 */
final class Staging {
  private static final int BLOCKS = 8;
  private static final int HALF = BLOCKS / 2;
  private static final int BLOCK_BYTES = 4 << 20;
  private static final int ALIGNMENT = 64;

  private final Driver.Queue queue;
  private final List<Driver.Pinned> blocks = new ArrayList<>();

  /** The blocks filled since the last rewind. */
  private long filled;

  private int used;

  Staging(Driver.Queue queue) {
    this.queue = queue;
  }

  void upload(long address, int count, int elementBytes, CudaStream.Transfer writer) {
    for (int done = 0; done < count; ) {
      if (used + elementBytes > BLOCK_BYTES) {
        advanceWhenFetched();
      }
      int part = Math.min(count - done, (BLOCK_BYTES - used) / elementBytes);
      int bytes = part * elementBytes;
      Driver.Pinned block = block();
      int offset = reserve(bytes);
      writer.move(block.slice(offset, bytes), done, part);
      block.upload(offset, address + (long) done * elementBytes, bytes);
      done += part;
    }
  }

  /**
   * Calls {@code finish}, which waits for the stream and rewinds, once for each ringful.
   *
   * <p>The whole ring is free for downloads, since the stream runs the uploads before them first.
   */
  void download(List<CudaStream.Download> downloads, Runnable finish) {
    // Pinning can fail, and must do so before the place of the uploads in flight is forgotten.
    pin(
        downloads.stream()
            .mapToLong(each -> (long) each.count() * each.elementBytes() + ALIGNMENT)
            .sum());
    List<Runnable> readers = new ArrayList<>();
    for (CudaStream.Download download : downloads) {
      int elementBytes = download.elementBytes();
      for (int done = 0; done < download.count(); ) {
        if (readers.isEmpty()) {
          rewind();
        } else if (used + elementBytes > BLOCK_BYTES) {
          used = 0;
          if (++filled == BLOCKS) {
            deliver(readers, finish);
          }
        }
        int first = done;
        int part = Math.min(download.count() - first, (BLOCK_BYTES - used) / elementBytes);
        int bytes = part * elementBytes;
        int offset = reserve(bytes);
        block().download(download.address() + (long) first * elementBytes, offset, bytes);
        ByteBuffer pinned = block().slice(offset, bytes);
        readers.add(() -> download.reader().move(pinned, first, part));
        done += part;
      }
    }
    if (!readers.isEmpty()) {
      deliver(readers, finish);
    }
  }

  /** Starts again from the first block. */
  void rewind() {
    filled = 0;
    used = 0;
  }

  void close() {
    blocks.forEach(Driver.Pinned::close);
  }

  private static void deliver(List<Runnable> readers, Runnable finish) {
    finish.run();
    readers.forEach(Runnable::run);
    readers.clear();
  }

  private void advanceWhenFetched() {
    boolean endsHalf = (filled + 1) % HALF == 0;
    if (endsHalf) {
      block().mark();
    }
    filled++;
    used = 0;
    if (endsHalf && filled >= BLOCKS) {
      blocks.get((int) (filled % BLOCKS) + HALF - 1).awaitMark();
    }
  }

  private Driver.Pinned block() {
    int index = (int) (filled % BLOCKS);
    pin((index + 1L) * BLOCK_BYTES);
    return blocks.get(index);
  }

  /** Grows the ring until it holds so many bytes, or is whole. */
  private void pin(long bytes) {
    while (blocks.size() < Math.min(BLOCKS, Grid.pieces(bytes, BLOCK_BYTES))) {
      blocks.add(queue.pin(BLOCK_BYTES));
    }
  }

  private int reserve(int bytes) {
    int offset = used;
    used += (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return offset;
  }
}
