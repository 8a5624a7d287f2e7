package dev.ventral.internal.cuda.jcuda;

import static dev.ventral.internal.cuda.driver.Faults.checkCublas;

import dev.ventral.engine.Precision;
import dev.ventral.internal.cuda.driver.Blas;
import jcuda.Pointer;
import jcuda.jcublas.JCublas2;
import jcuda.jcublas.cublasHandle;
import jcuda.jcublas.cublasMath;
import jcuda.jcublas.cublasOperation;
import jcuda.runtime.cudaStream_t;

/** cuBLAS 12, through JCublas. */
final class JcublasBlas implements Blas {
  private static final Pointer ONE = Pointer.to(Jcuda.direct(Float.BYTES).putFloat(0, 1));
  private static final Pointer ZERO = Pointer.to(Jcuda.direct(Float.BYTES));

  private final JcudaQueue queue;
  private final cublasHandle handle = new cublasHandle();

  private JcublasBlas(JcudaQueue queue) {
    this.queue = queue;
    queue.bind();
    checkCublas(JCublas2.cublasCreate(handle));
    checkCublas(JCublas2.cublasSetStream(handle, new cudaStream_t(queue.stream())));
  }

  static Blas open(JcudaQueue queue) {
    Jcuda.load("JCublas2", () -> JCublas2.setExceptionsEnabled(false));
    return new JcublasBlas(queue);
  }

  @Override
  public void multiply(Product product, Precision precision) {
    queue.bind();
    checkCublas(
        JCublas2.cublasSetMathMode(
            handle,
            precision == Precision.FAST
                ? cublasMath.CUBLAS_TF32_TENSOR_OP_MATH
                : cublasMath.CUBLAS_DEFAULT_MATH));
    checkCublas(
        JCublas2.cublasSgemm(
            handle,
            product.transposeRight() ? cublasOperation.CUBLAS_OP_T : cublasOperation.CUBLAS_OP_N,
            product.transposeLeft() ? cublasOperation.CUBLAS_OP_T : cublasOperation.CUBLAS_OP_N,
            product.columns(),
            product.rows(),
            product.depth(),
            ONE,
            Jcuda.at(product.right()),
            product.rightStride(),
            Jcuda.at(product.left()),
            product.leftStride(),
            ZERO,
            Jcuda.at(product.result()),
            product.columns()));
  }

  @Override
  public String name() {
    int[] version = new int[1];
    checkCublas(JCublas2.cublasGetVersion(handle, version));
    return Blas.cublasName(version[0]);
  }

  @Override
  public void close() {
    queue.bind();
    JCublas2.cublasDestroy(handle);
  }
}
