// Correlates the windows of sparse maps with filters, by adding up one row of the transposed
// filters for each entry. Windows may be divided, but not centred.
//
//   filters       [length, stride], with stride a multiple of 4
//   correlations  [count, columns], for windows `first` to `first + count`
//   norms         [count], the norm of each conditioned window; may be null
//
// One warp a window and 128 filters, chosen by blockIdx.y. Blocks start in order of x, so those
// that run together read the same band of the filters, which then stays in the L2 cache.
#include "window.cuh"

extern "C" __global__ void accumulate(const Map* maps, int mapCount, const Entry* entries,
                                      int first, int count, int divisor, float constant,
                                      const float* filters, int stride, float* correlations,
                                      int columns, float* norms) {
  int filter = (blockIdx.y * WARP + laneIndex()) * 4;
  if (warpInGrid() >= count || filter >= columns) return;
  int index = warpInGrid();
  const Map& map = mapOf(maps, mapCount, first + index);
  Corner corner = cornerOf(map, first + index);
  int side = map.side;

  float4 sum = {};
  double squares = 0;
  for (int y = max(corner.top, 0); y < min(corner.top + side, (int)map.height); y++) {
    for (int x = max(corner.left, 0); x < min(corner.left + side, (int)map.width); x++) {
      Span span = ((const Span*)map.data)[y * map.width + x];
      Long firstRow = ((y - corner.top) * side + x - corner.left) * map.channels;
      const float* band = filters + firstRow * stride + filter;
#pragma unroll 8
      for (int e = 0; e < span.count; e++) {
        Entry entry = entries[span.start + e];
        addScaled(sum, entry.value, readFour(band + (Long)entry.column * stride));
        squares += (double)entry.value * entry.value;
      }
    }
  }

  Measures measures = Conditioning{false, divisor, constant}.of(0, squares);
  if (norms && filter == 0) norms[index] = measures.norm;
  float sums[4];
  unpack(sum, sums);
#pragma unroll
  for (int i = 0; i < 4; i++) {
    if (filter + i < columns) {
      correlations[(Long)index * columns + filter + i] = sums[i] * measures.scale;
    }
  }
}
