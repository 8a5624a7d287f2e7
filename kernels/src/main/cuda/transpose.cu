// Transposes a matrix through shared memory, so that reads and writes are both coalesced.
//
//   matrix      [rows, columns]
//   transposed  [columns, stride], where values past `rows` become zero
//
// One block a 32 x 32 tile.
#include "common.cuh"

extern "C" __global__ void transpose(const float* matrix, int rows, int columns, float* transposed,
                                     int stride) {
  __shared__ float tile[WARP][WARP + 1];
  int tilesAcross = (columns + WARP - 1) / WARP;
  int firstRow = blockIdx.x / tilesAcross * WARP;
  int firstColumn = blockIdx.x % tilesAcross * WARP;
  int warps = blockDim.x / WARP;

  for (int i = warpInBlock(); i < WARP; i += warps) {
    int row = firstRow + i, column = firstColumn + laneIndex();
    bool inside = row < rows && column < columns;
    tile[i][laneIndex()] = inside ? matrix[(Long)row * columns + column] : 0;
  }
  __syncthreads();
  for (int i = warpInBlock(); i < WARP; i += warps) {
    int row = firstRow + laneIndex(), column = firstColumn + i;
    if (row < stride && column < columns) {
      transposed[(Long)column * stride + row] = tile[laneIndex()][i];
    }
  }
}
