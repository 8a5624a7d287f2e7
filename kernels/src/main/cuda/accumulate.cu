// Correlates the windows of sparse maps with filters, by adding up one row of the transposed
// filters for each entry. Windows may be divided, but not centred.
//
//   filters       [length, stride], with stride a multiple of 4
//   correlations  [count, columns], for windows `first` to `first + count`
//   norms         [count], the norm of each conditioned window; may be null
//
// One warp a window and 128 filters, chosen by blockIdx.y. Blocks start in order of x, so those
// that run together read the same band of the filters, which then stays in the L2 cache.
#include "conditioning.cuh"

extern "C" __global__ void accumulate(const Map* maps, int mapCount, const Entry* entries,
                                      int first, int count, int divisor, float constant,
                                      const float* filters, int stride, float* correlations,
                                      int columns, float* norms) {
  int filter = (blockIdx.y * WARP + laneIndex()) * 4;
  if (warpInGrid() >= count) return;
  int index = warpInGrid();
  const Map& map = mapOf(maps, mapCount, first + index);
  Corner corner = cornerOf(map, first + index);
  int side = map.side;
  unsigned rowBytes = stride * sizeof(float);

  float4 sum = {};
  double squares = 0;
  for (int y = max(corner.top, 0); y < min(corner.top + side, (int)map.height); y++) {
    for (int x = max(corner.left, 0); x < min(corner.left + side, (int)map.width); x++) {
      Span span = ((const Span*)map.data)[y * map.width + x];
      Long firstRow = ((y - corner.top) * side + x - corner.left) * map.channels;
      // Lanes past the last filter stay for their share of the squares.
      auto band = (const char*)(filters + firstRow * stride + min(filter, stride - 4));
      const Entry* row = entries + span.start;
#pragma unroll 8
      for (int e = 0; e < span.count; e++) {
        Entry entry = row[e];
        // In bytes, the address takes one multiply-add.
        auto weights = (const float*)(band + (size_t)(unsigned)entry.column * rowBytes);
        addScaled(sum, entry.value, readFour(weights));
      }
      // Float64 is slow on most cards, so the lanes share this sum instead of each repeating it.
#pragma unroll 1
      for (int e = laneIndex(); e < span.count; e += WARP) {
        squares += (double)row[e].value * row[e].value;
      }
    }
  }

  Measures measures = Conditioning{false, divisor, constant}.of(0., reduceLanes(SUM, squares));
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
