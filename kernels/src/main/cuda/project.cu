// The inner products of short rows with a few filters, such as a pixel's with the weights of gray.
//
//   rows      [rowCount, length]
//   filters   [count, length]
//   products  [rowCount, count]
//
// A matrix product works in tiles, which such a shape would leave all but empty. One thread a row.
#include "common.cuh"

extern "C" __global__ void project(const float* rows, int rowCount, int length,
                                   const float* filters, int count, float* products) {
  if (threadInGrid() >= rowCount) return;
  const float* row = rows + threadInGrid() * length;
#pragma unroll 1
  for (int filter = 0; filter < count; filter++, filters += length) {
    float sum = 0;
    for (int i = 0; i < length; i++) sum += __ldg(row + i) * __ldg(filters + i);
    products[threadInGrid() * count + filter] = sum;
  }
}
