// Transposes a matrix through shared memory, so that reads and writes are both coalesced.
//
//   matrix      [rows, columns]
//   transposed  [columns, stride], where values past `rows` become zero
//
// One block a 32 x 32 tile. Blocks have exactly WARPS warps, so that both loops unroll.
#include "common.cuh"

constexpr int WARPS = 4;

extern "C" __global__ void __launch_bounds__(WARPS * WARP)
    transpose(const float* matrix, int rows, int columns, float* transposed, int stride) {
  __shared__ float tile[WARP][WARP + 1];
  int tilesAcross = (columns + WARP - 1) / WARP;
  int firstRow = blockIdx.x / tilesAcross * WARP;
  int firstColumn = blockIdx.x % tilesAcross * WARP;
  int warp = warpInBlock(), lane = laneIndex();

  const float* source = matrix + (Long)(firstRow + warp) * columns + firstColumn + lane;
  int toRead = firstColumn + lane < columns ? rows - firstRow - warp : 0;
#pragma unroll
  for (int i = 0; i < WARP; i += WARPS, source += (Long)WARPS * columns) {
    tile[warp + i][lane] = i < toRead ? __ldg(source) : 0;
  }
  __syncthreads();

  float* target = transposed + (Long)(firstColumn + warp) * stride + firstRow + lane;
  int toWrite = firstRow + lane < stride ? columns - firstColumn - warp : 0;
#pragma unroll
  for (int i = 0; i < WARP; i += WARPS, target += (Long)WARPS * stride) {
    if (i < toWrite) *target = tile[lane][warp + i];
  }
}
