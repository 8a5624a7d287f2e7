package dev.ventral.internal.cuda.device;

/** Device memory from the pool, with the size that the pool gave it. */
public record Buffer(long address, long bytes) {
  /** No memory: a null pointer to a kernel. */
  public static final Buffer NONE = new Buffer(0, 0);

  /** Returns the address of one element of an array of 32-bit values. */
  public long word(long index) {
    return address + index * Float.BYTES;
  }
}
