package dev.ventral.internal.sparse;

import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineException;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.ResidentArray;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Tensor;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;

/**
 * Rows on their way from the threads that make them to the chunk that they join. They wait on the
 * engine while it has room for samples, and in the heap after that. Thread-safe.
 */
final class PendingRows implements AutoCloseable {
  private final Engine engine;
  private final Semaphore uploads;
  private final Set<ResidentArray> onEngine = new HashSet<>();
  private long bytesLeft;
  private boolean closed;

  /** Takes the room that these rows and the finished chunks share. */
  PendingRows(Engine engine, long bytes) {
    this.engine = engine;
    this.uploads = new Semaphore(engine.concurrentScopes().orElse(Integer.MAX_VALUE));
    this.bytesLeft = bytes;
  }

  /** Keeps the items of a tensor. */
  List<ResidentArray> hold(Scope scope, Tensor rows) {
    return scope.keep(rows).stream().map(this::admit).toList();
  }

  /** Moves rows to the engine, if they fit there. */
  ResidentArray hold(HostArray rows) {
    if (!engine.isAccelerator() || !hasRoom(rows.bytes())) {
      return ResidentArray.of(rows);
    }
    uploads.acquireUninterruptibly();
    try (Scope scope = engine.newScope()) {
      return hold(scope, scope.upload(rows)).get(0);
    } catch (EngineException.OutOfMemory e) {
      return ResidentArray.of(rows);
    } finally {
      uploads.release();
    }
  }

  /** Passes the room of some rows on to the chunk that they make, and returns whether it fits. */
  synchronized boolean exchange(List<ResidentArray> rows, long chunkBytes) {
    rows.stream().filter(onEngine::remove).forEach(piece -> bytesLeft += piece.bytes());
    return take(chunkBytes);
  }

  /** Frees the rows that never joined a chunk, and any that still arrive. */
  @Override
  public synchronized void close() {
    closed = true;
    onEngine.forEach(ResidentArray::close);
    onEngine.clear();
  }

  private ResidentArray admit(ResidentArray rows) {
    synchronized (this) {
      if (take(rows.bytes())) {
        onEngine.add(rows);
        return rows;
      }
    }
    try (rows) {
      return ResidentArray.of(rows.read());
    }
  }

  private synchronized boolean hasRoom(long bytes) {
    return !closed && bytes <= bytesLeft;
  }

  private synchronized boolean take(long bytes) {
    boolean fits = hasRoom(bytes);
    bytesLeft -= fits ? bytes : 0;
    return fits;
  }
}
