package dev.ventral.internal.cuda.device;

import dev.ventral.engine.EngineException;
import dev.ventral.internal.cuda.driver.Driver;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Device memory that is kept for reuse, since the driver's own calls are slow and stall the device.
 *
 * <p>Freeing never waits. A freed block remembers the queued work that may still use it. The stream
 * of that work may have the block again at once, and others when the work is known to be done.
 */
public final class MemoryPool {
  private static final long SMALLEST = 512;

  /** More requests than it takes to halve a batch down to one image, and run that. */
  private static final int FRUGAL_REQUESTS = 4096;

  private record Idle(Buffer buffer, List<CudaStream.Ticket> users) {
    boolean suits(CudaStream stream) {
      return users.stream().allMatch(ticket -> ticket.stream() == stream || ticket.done());
    }
  }

  private final Driver.Context context;
  private final boolean reuses;
  private final long budget;
  private final NavigableMap<Long, Deque<Idle>> idleBySize = new TreeMap<>();
  private long live;
  private long idle;

  /** The requests still to be met without oversized blocks, since memory lately ran out. */
  private int frugalRequests;

  /** Without reuse every block has its exact size and is new, so that a checker sees overruns. */
  MemoryPool(Driver.Context context, boolean reuses) {
    this.context = context;
    this.reuses = reuses;
    // The rest is for modules, cuBLAS's workspaces and the driver's rounding.
    this.budget = context.freeBytes() / 8 * 7;
  }

  /** Returns the most memory that may be in use at once. */
  public long budget() {
    return budget;
  }

  /** Returns the memory in use. */
  public synchronized long live() {
    return live;
  }

  /**
   * Returns memory, of any content, for work on a stream.
   *
   * @throws EngineException.OutOfMemory if there is no room
   */
  public synchronized Buffer allocate(long bytes, CudaStream stream) {
    if (bytes == 0) {
      return Buffer.NONE;
    }
    long size = reuses ? sizeClass(bytes) : bytes;
    Buffer buffer = takeIdle(size, stream).orElseGet(() -> allocateNew(size));
    live += buffer.bytes();
    return buffer;
  }

  /** Takes memory back, which the work behind the tickets may still be using. */
  public synchronized void free(Buffer buffer, List<CudaStream.Ticket> users) {
    if (buffer.bytes() > 0) {
      live -= buffer.bytes();
      idle += buffer.bytes();
      idleBySize
          .computeIfAbsent(buffer.bytes(), size -> new ArrayDeque<>())
          .push(new Idle(buffer, users));
      if (!reuses) {
        trim();
      }
    }
  }

  /** Waits for the device, and returns every idle block to the driver. */
  synchronized void trim() {
    if (idle > 0) {
      context.drain();
      idleBySize
          .values()
          .forEach(blocks -> blocks.forEach(block -> context.free(block.buffer().address())));
      idleBySize.clear();
      idle = 0;
    }
  }

  /** Takes the smallest idle block that is large enough, unless over half of it would be waste. */
  private Optional<Buffer> takeIdle(long size, CudaStream stream) {
    long largest = frugalRequests > 0 ? size : 2 * size;
    frugalRequests = Math.max(0, frugalRequests - 1);
    for (Deque<Idle> ofOneSize : idleBySize.subMap(size, true, largest, true).values()) {
      for (Iterator<Idle> blocks = ofOneSize.iterator(); blocks.hasNext(); ) {
        Idle block = blocks.next();
        if (block.suits(stream)) {
          blocks.remove();
          idle -= block.buffer().bytes();
          return Optional.of(block.buffer());
        }
      }
    }
    return Optional.empty();
  }

  private Buffer allocateNew(long size) {
    long address = 0;
    if (size <= budget - live) {
      if (idle > budget - live - size) {
        trim();
      }
      address = context.allocate(size);
      if (address == 0 && idle > 0) {
        trim();
        address = context.allocate(size);
      }
    }
    if (address == 0) {
      frugalRequests = FRUGAL_REQUESTS;
      throw new EngineException.OutOfMemory(
          String.format(
              Locale.ROOT,
              "the GPU has no room for %.1f MiB more: %.1f MiB is in use here and %.1f MiB is free;"
                  + " stop other programs on it, or use smaller images or fewer atoms",
              size / 0x1p20,
              live / 0x1p20,
              (context.freeBytes() + idle) / 0x1p20));
    }
    return new Buffer(address, size);
  }

  /**
   * Rounds up to one of four sizes in each doubling, so that batches of mixed sizes share blocks.
   */
  private static long sizeClass(long bytes) {
    long step = Math.max(SMALLEST, Long.highestOneBit(bytes) / 4);
    return (bytes + step - 1) / step * step;
  }
}
