package dev.ventral.internal.cuda.driver;

import static dev.ventral.internal.cuda.driver.Faults.checkCublas;

import dev.ventral.engine.Precision;
import org.bytedeco.cuda.cublas.cublasContext;
import org.bytedeco.cuda.cudart.CUstream_st;
import org.bytedeco.cuda.global.cublas;
import org.bytedeco.javacpp.FloatPointer;

/** cuBLAS 13, through JavaCPP. */
final class JavacppBlas implements Blas {
  private final Driver.Queue queue;
  private final cublasContext handle = new cublasContext();
  private final FloatPointer one = new FloatPointer(new float[] {1});
  private final FloatPointer zero = new FloatPointer(new float[] {0});

  JavacppBlas(Driver.Queue queue) {
    this.queue = queue;
    queue.bind();
    checkCublas(cublas.cublasCreate_v2(handle));
    checkCublas(cublas.cublasSetStream_v2(handle, new CUstream_st(new Foreign(queue.handle()))));
  }

  @Override
  public void multiply(Product product, Precision precision) {
    queue.bind();
    checkCublas(
        cublas.cublasSetMathMode(
            handle,
            precision == Precision.FAST
                ? cublas.CUBLAS_TF32_TENSOR_OP_MATH
                : cublas.CUBLAS_DEFAULT_MATH));
    checkCublas(
        cublas.cublasSgemm_v2(
            handle,
            product.transposeRight() ? cublas.CUBLAS_OP_T : cublas.CUBLAS_OP_N,
            product.transposeLeft() ? cublas.CUBLAS_OP_T : cublas.CUBLAS_OP_N,
            product.columns(),
            product.rows(),
            product.depth(),
            one,
            new Foreign(product.right()),
            product.rightStride(),
            new Foreign(product.left()),
            product.leftStride(),
            zero,
            new Foreign(product.result()),
            product.columns()));
  }

  @Override
  public String name() {
    int[] version = new int[1];
    checkCublas(cublas.cublasGetVersion_v2(handle, version));
    return Blas.cublasName(version[0]);
  }

  @Override
  public void close() {
    queue.bind();
    cublas.cublasDestroy_v2(handle);
    one.close();
    zero.close();
  }

  /** An address that JavaCPP did not allocate. */
  private static final class Foreign extends FloatPointer {
    Foreign(long foreign) {
      address = foreign;
    }
  }
}
