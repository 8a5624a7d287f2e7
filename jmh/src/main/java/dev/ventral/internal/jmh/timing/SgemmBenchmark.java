package dev.ventral.internal.jmh.timing;

import static org.bytedeco.openblas.global.openblas_nolapack.CblasNoTrans;
import static org.bytedeco.openblas.global.openblas_nolapack.CblasRowMajor;
import static org.bytedeco.openblas.global.openblas_nolapack.cblas_sgemm;

import dev.ventral.internal.jmh.work.Noise;
import dev.ventral.internal.jmh.work.Size;
import java.util.List;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.openblas.global.openblas_nolapack;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** A processor's ceiling: OpenBLAS's SGEMM on large matrices off the heap. */
@State(org.openjdk.jmh.annotations.Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH calls the set-up.
public class SgemmBenchmark {
  private int side;
  private FloatPointer left;
  private FloatPointer right;
  private FloatPointer product;

  /** Returns the billions of operations in one call. */
  public static double gigaflop(Size size) {
    return 2e-9 * Math.pow(size.extent(2048), 3);
  }

  @Setup
  public void allocate(Conditions conditions) {
    side = conditions.size.extent(2048);
    Noise noise = new Noise(5);
    left = new FloatPointer(noise.signed(side, side).data());
    right = new FloatPointer(noise.signed(side, side).data());
    product = new FloatPointer((long) side * side);
    run();
    openblas_nolapack.blas_set_num_threads(conditions.threads);
  }

  @Benchmark
  public void run() {
    cblas_sgemm(
        CblasRowMajor,
        CblasNoTrans,
        CblasNoTrans,
        side,
        side,
        side,
        1,
        left,
        side,
        right,
        side,
        0,
        product,
        side);
  }

  @TearDown
  public void free() {
    List.of(left, right, product).forEach(FloatPointer::close);
  }
}
