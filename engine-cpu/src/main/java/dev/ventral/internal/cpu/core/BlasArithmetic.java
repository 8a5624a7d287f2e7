package dev.ventral.internal.cpu.core;

import static org.bytedeco.openblas.global.openblas_nolapack.CblasNoTrans;
import static org.bytedeco.openblas.global.openblas_nolapack.CblasRowMajor;
import static org.bytedeco.openblas.global.openblas_nolapack.cblas_sgemm;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.openblas.global.openblas_nolapack;

/** Plain loops, with OpenBLAS for products. */
final class BlasArithmetic extends PlainArithmetic {
  private static final int BLOCK = 256;

  private final Queue<Staging> idle = new ConcurrentLinkedQueue<>();

  /** JavaCPP copies a whole heap array on every call, so blocks are staged off the heap. */
  private record Staging(FloatBuffer left, FloatBuffer panel, FloatBuffer out) {
    Staging() {
      this(offHeap(BLOCK * BLOCK), offHeap(BLOCK * WIDTH), offHeap(BLOCK * WIDTH));
    }
  }

  private BlasArithmetic() {}

  /** Loads OpenBLAS, or throws a {@link LinkageError}. */
  static Arithmetic load() {
    Loader.load(openblas_nolapack.class);
    // The engine's own workers are the only threads that may compute.
    openblas_nolapack.blas_set_num_threads(1);
    return new BlasArithmetic();
  }

  @Override
  public String name() {
    return "OpenBLAS and plain loops";
  }

  @Override
  public void multiply(
      Rows left, int rows, int depth, Rows panel, int ahead, Rows out, boolean add) {
    Staging staging = Objects.requireNonNullElseGet(idle.poll(), Staging::new);
    for (int row = 0; row < rows; row += BLOCK) {
      int m = Math.min(BLOCK, rows - row);
      if (add) {
        stage(out.from(row, 0), m, WIDTH, staging.out);
      }
      for (int done = 0; done < depth; done += BLOCK) {
        int k = Math.min(BLOCK, depth - done);
        stage(left.from(row, done), m, k, staging.left);
        staging.panel.put(0, panel.data(), panel.start(done), k * WIDTH);
        sgemm(staging, m, k, add || done > 0 ? 1 : 0);
      }
      for (int i = 0; i < m; i++) {
        staging.out.get(i * WIDTH, out.data(), out.start(row + i), WIDTH);
      }
    }
    idle.add(staging);
  }

  private static void sgemm(Staging staged, int m, int k, float beta) {
    cblas_sgemm(
        CblasRowMajor,
        CblasNoTrans,
        CblasNoTrans,
        m,
        WIDTH,
        k,
        1,
        staged.left,
        k,
        staged.panel,
        WIDTH,
        beta,
        staged.out,
        WIDTH);
  }

  private static void stage(Rows source, int rows, int columns, FloatBuffer target) {
    for (int row = 0; row < rows; row++) {
      target.put(row * columns, source.data(), source.start(row), columns);
    }
  }

  private static FloatBuffer offHeap(int floats) {
    return ByteBuffer.allocateDirect(Float.BYTES * floats)
        .order(ByteOrder.nativeOrder())
        .asFloatBuffer();
  }
}
