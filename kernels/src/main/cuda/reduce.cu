// Reductions of a matrix along one axis, in float64 and in a fixed order.
#include "common.cuh"

struct Item {
  const float* matrix;
  Long rows, columns;
  float* result;
};

// Leaves one value a row. One block a row.
extern "C" __global__ void __launch_bounds__(WARP * WARP)
    reduceEachRow(const Item* items, int firstItem, int reduction) {
  __shared__ double partials[WARP];
  Item item = items[firstItem + blockIdx.y];
  for (Long row = blockIdx.x; row < item.rows; row += gridDim.x) {
    double value = identityOf(reduction);
#pragma unroll 4
    for (Long column = threadIdx.x; column < item.columns; column += blockDim.x) {
      value = combine<double>(reduction, value, __ldg(item.matrix + row * item.columns + column));
    }
    value = reduceBlock(reduction, value, partials);
    if (threadIdx.x == 0) item.result[row] = value;
  }
}

// Leaves one value a column. One block takes 32 columns, and its warps share out the rows.
extern "C" __global__ void __launch_bounds__(WARP * WARP)
    reduceEachColumn(const Item* items, int firstItem, int reduction) {
  __shared__ double partials[WARP][WARP];
  Item item = items[firstItem + blockIdx.y];
  int warps = blockDim.x / WARP;
  for (Long first = (Long)blockIdx.x * WARP; first < item.columns; first += gridDim.x * WARP) {
    Long column = first + laneIndex();
    double value = identityOf(reduction);
    if (column < item.columns) {
#pragma unroll 4
      for (Long row = warpInBlock(); row < item.rows; row += warps) {
        value = combine<double>(reduction, value, __ldg(item.matrix + row * item.columns + column));
      }
    }
    partials[warpInBlock()][laneIndex()] = value;
    __syncthreads();
    if (warpInBlock() == 0 && column < item.columns) {
      for (int warp = 1; warp < warps; warp++) {
        value = combine(reduction, value, partials[warp][laneIndex()]);
      }
      item.result[column] = value;
    }
    __syncthreads();
  }
}
