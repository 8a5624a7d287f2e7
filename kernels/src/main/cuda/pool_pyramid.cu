// Signed max pooling of sparse codes over a spatial pyramid.
//
// One thread a position. Non-negative floats order like their bit patterns, so an integer atomicMax
// is exact and scheduling cannot change the result.
#include "common.cuh"

struct Item {
  const Span* codes;
  Long height, width, atoms;
  int* pooled;  // [cells, 2 * atoms], zeroed by the caller; positive half, then negative
};

// The weights are divided by the largest first, so that their squares cannot overflow.
__device__ float normOf(const Entry* code, int count) {
  float largest = 0, squares = 0;
  for (int e = 0; e < count; e++) largest = fmaxf(largest, fabsf(code[e].value));
  for (int e = 0; e < count && largest > 0; e++) {
    float share = code[e].value / largest;
    squares += share * share;
  }
  return largest * sqrtf(squares);
}

// If leastNorm is above 0, each code is divided by the larger of that and its norm.
extern "C" __global__ void poolPyramid(const Item* items, int firstItem, const Entry* entries,
                                       const Long* grids, int gridCount, float leastNorm) {
  Item item = items[firstItem + blockIdx.y];
  for (Long at = threadInGrid(); at < item.height * item.width; at += threadsInGrid()) {
    Span code = item.codes[at];
    Long y = at / item.width, x = at % item.width;
    float scale = 1;
    if (leastNorm > 0) scale = 1 / fmaxf(leastNorm, normOf(entries + code.start, code.count));
    Long firstCell = 0;
    for (int level = 0; level < gridCount; level++) {
      Long grid = grids[level];
      Long row = (grid * (y + 1) - 1) / item.height, column = (grid * (x + 1) - 1) / item.width;
      int* cell = item.pooled + (firstCell + row * grid + column) * 2 * item.atoms;
      for (int e = 0; e < code.count; e++) {
        Entry entry = entries[code.start + e];
        atomicMax(cell + (entry.value < 0 ? item.atoms : 0) + entry.column,
                  __float_as_int(fabsf(scale * entry.value)));
      }
      firstCell += grid * grid;
    }
  }
}
