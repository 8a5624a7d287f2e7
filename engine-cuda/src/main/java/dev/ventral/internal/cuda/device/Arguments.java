package dev.ventral.internal.cuda.device;

import dev.ventral.engine.EngineException;
import dev.ventral.internal.kernels.CudaKernel;
import dev.ventral.internal.kernels.Ptx;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** Packs a launch's arguments. The driver would take any bytes, so they are held to the PTX. */
final class Arguments {
  private final ByteBuffer bytes = ByteBuffer.allocateDirect(256).order(ByteOrder.nativeOrder());

  ByteBuffer bytes() {
    return bytes;
  }

  /** Packs the values into {@link #bytes()} and returns their size. */
  int pack(CudaKernel kernel, Grid grid, Object... values) {
    Ptx.Signature signature = kernel.signature();
    List<String> types = new ArrayList<>(values.length);
    bytes.clear();
    for (Object value : values) {
      types.add(put(value));
    }
    if (!types.equals(signature.parameters()) || grid.threads() > signature.maxThreads()) {
      throw new EngineException(
          "the kernel %s takes %s and at most %d threads, but was given %s and %d"
              .formatted(
                  kernel.entry(),
                  signature.parameters(),
                  signature.maxThreads(),
                  types,
                  grid.threads()));
    }
    return bytes.position();
  }

  /** Appends a value, and returns its PTX type. */
  private String put(Object value) {
    if (value instanceof Buffer buffer) {
      return put(buffer.address());
    } else if (value instanceof Boolean flag) {
      return put(flag ? 1 : 0);
    } else if (value instanceof Long number) {
      bytes.position(bytes.position() + bytes.position() % Long.BYTES).putLong(number);
      return "u64";
    } else if (value instanceof Integer number) {
      bytes.putInt(number);
      return "u32";
    } else if (value instanceof Float number) {
      bytes.putFloat(number);
      return "f32";
    }
    return value.getClass().getSimpleName();
  }
}
