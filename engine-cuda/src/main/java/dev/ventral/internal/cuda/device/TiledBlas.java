package dev.ventral.internal.cuda.device;

import dev.ventral.engine.Precision;
import dev.ventral.internal.cuda.driver.Blas;
import dev.ventral.internal.kernels.CudaKernel;

/** Matrix products by our own kernel, which needs only a driver and is always exact. */
public record TiledBlas(CudaStream stream) implements Blas {
  private static final int TILE = 128;
  private static final int THREADS = 256;

  /** Returns the grid of a kernel that makes a product one tile a block. */
  public static Grid tiles(int rows, int columns) {
    return Grid.ofBlocks(Grid.pieces(rows, TILE) * Grid.pieces(columns, TILE), THREADS);
  }

  @Override
  public void multiply(Product product, Precision precision) {
    stream.launch(
        CudaKernel.GEMM,
        tiles(product.rows(), product.columns()),
        product.left(),
        product.transposeLeft(),
        product.right(),
        product.transposeRight(),
        product.result(),
        product.rows(),
        product.columns(),
        product.depth());
  }

  @Override
  public String name() {
    return "own GEMM";
  }
}
