package dev.ventral.internal.cuda.driver;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;

/**
 * The part of CUDA's driver API that the engine uses, from any thread.
 *
 * <p>A failed call throws what {@link Faults} makes of it. Releasing something never throws, since
 * the fault behind a failed release has been or will be reported by another call.
 */
public interface Driver {
  /**
   * Returns the newest CUDA that the driver runs: 1000 times the major version plus 10 the minor.
   */
  int version();

  /** Lists the devices. */
  List<Card> cards();

  /** Takes a share in a device's primary context. */
  Context open(Card card);

  /** What a device is. */
  record Card(int ordinal, String name, int major, int minor, int multiprocessors, long bytes) {
    /** Returns whether this is the test emulator rather than a GPU. */
    public boolean emulated() {
      return name.equals("Ventral emulator");
    }

    /** Describes the device for people. */
    public String description() {
      return emulated()
          ? "emulated on the CPU, not a GPU"
          : String.format(
              Locale.ROOT, "%s, %.0f GiB, compute %d.%d", name, bytes / 0x1p30, major, minor);
    }
  }

  /** One device's memory, modules and streams. */
  interface Context {
    /** Returns the device memory that no process has taken. */
    long freeBytes();

    /** Returns the address of new device memory, or 0 if there is no room. */
    long allocate(long bytes);

    /** Frees memory that no queued work uses. */
    void free(long address);

    /** Returns a kernel, loading its PTX the first time. */
    Entry entry(String ptx, String name);

    /** Opens a stream. */
    Queue newQueue();

    /** Waits for every stream, and leaves any fault for a later call to report. */
    void drain();

    /** Unloads the modules and gives the context up. */
    void close();
  }

  /** A loaded kernel. */
  interface Entry {
    /** Queues a launch whose arguments are the first {@code size} bytes of a direct buffer. */
    void launch(
        Queue queue, int blocks, int blockRows, int threads, ByteBuffer arguments, int size);
  }

  /** A stream: its work runs in order, some time after it is queued. */
  interface Queue {
    /** Makes the stream's context that of the calling thread, as cuBLAS needs. */
    void bind();

    /** Returns the {@code CUstream} itself. */
    long handle();

    /** Queues the filling of memory with copies of a 32-bit word. */
    void fill(long address, int word, long count);

    /** Queues a copy within the device. */
    void copy(long source, long target, long bytes);

    /** Allocates host memory that this stream can copy to and from while the host goes on. */
    Pinned pin(int bytes);

    /** Opens cuBLAS 12 on this stream; its libraries must be loaded. */
    Blas cublas12();

    /** Waits for the queued work. */
    void finish();

    /** Destroys the stream. */
    void close();
  }

  /** Page-locked host memory that belongs to one stream. */
  interface Pinned {
    /** Returns part of the memory, in native byte order. */
    ByteBuffer slice(int offset, int bytes);

    /** Queues a copy to the device. */
    void upload(int offset, long address, int bytes);

    /** Queues a copy from the device. */
    void download(long address, int offset, int bytes);

    /** Notes how far the stream's work reaches now. */
    void mark();

    /** Waits until the stream has passed the last mark, if there is one. */
    void awaitMark();

    /** Frees the memory. */
    void close();
  }
}
