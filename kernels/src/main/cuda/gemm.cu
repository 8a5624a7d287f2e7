// The matrix product, for a machine with a driver but no cuBLAS.
//
//   left     [rows, depth], or its transpose
//   right    [depth, columns], or its transpose
//   product  [rows, columns]
//
// One block a tile, row by row, so that blocks which run together share their rows of `left`.
#include "tile.cuh"

extern "C" __global__ void __launch_bounds__(TILE_THREADS, 2)
    gemm(const float* left, int transposeLeft, const float* right, int transposeRight,
         float* product, int rows, int columns, int depth) {
  __shared__ TileBuffer buffer;
  int tilesAcross = (columns + TILE - 1) / TILE;
  int firstRow = blockIdx.x / tilesAcross * TILE;
  int firstColumn = blockIdx.x % tilesAcross * TILE;
  MatrixOperand x(left, transposeLeft ? rows : depth, !transposeLeft, firstRow, rows, depth);
  MatrixOperand y(right, transposeRight ? depth : columns, transposeRight, firstColumn, columns,
                  depth);
  float sums[OWNED][OWNED] = {};
  multiplyTile(x, y, depth, buffer, sums);

#pragma unroll
  for (int i = 0; i < OWNED; i++) {
    int row = firstRow + ownedRow(i);
#pragma unroll
    for (int j = 0; j < OWNED; j++) {
      int column = firstColumn + ownedColumn(j);
      if (row < rows && column < columns) product[(Long)row * columns + column] = sums[i][j];
    }
  }
}
