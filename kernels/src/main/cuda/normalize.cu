// Scales each row to unit length; a row of zeros stays so. One block a row.
//
// The arithmetic is float64, so that very small and very large rows come out right.
#include "common.cuh"

struct Item {
  const float* matrix;
  Long rows, columns;
  float* result;
};

extern "C" __global__ void __launch_bounds__(WARP * WARP)
    normalize(const Item* items, int firstItem) {
  __shared__ double partials[WARP];
  Item item = items[firstItem + blockIdx.y];
  for (Long row = blockIdx.x; row < item.rows; row += gridDim.x) {
    const float* values = item.matrix + row * item.columns;
    double squares = 0;
#pragma unroll 4
    for (Long column = threadIdx.x; column < item.columns; column += blockDim.x) {
      double value = __ldg(values + column);
      squares += value * value;
    }
    squares = reduceBlock(SUM, squares, partials);
    double scale = squares == 0 ? 1 : 1 / sqrt(squares);
#pragma unroll 4
    for (Long column = threadIdx.x; column < item.columns; column += blockDim.x) {
      item.result[row * item.columns + column] = __ldg(values + column) * scale;
    }
  }
}
