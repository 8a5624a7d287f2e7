// Copies conditioned windows of dense maps into the rows of a matrix.
//
//   rows   receives windows `first` to `first + count`, the first of which starts at value
//          `firstValue` of the batch; null to measure the windows only
//   norms  [count], the norm of each conditioned window; may be null
//
// One warp a window. The second pass over a window finds it in cache.
#include "conditioning.cuh"

extern "C" __global__ void gather(const Map* maps, int mapCount, int first, int count, int centred,
                                  int divisor, float constant, float* rows, Long firstValue,
                                  float* norms) {
  if (warpInGrid() >= count) return;
  int index = first + warpInGrid();
  const Map& map = mapOf(maps, mapCount, index);
  Window window(map, index);

  Measures measures = {0, 1 / constant, 0};
  if (norms || centred || divisor != CONSTANT) {
    measures = Conditioning{centred, divisor, constant}.measure<WARP>(window);
  }
  if (norms && laneIndex() == 0) norms[index - first] = measures.norm;
  if (!rows) return;
  float* row = rows + (map.firstValue - firstValue) + (index - map.firstWindow) * window.length();
  window.forEach<WARP>(
      [&](int i, float value) { row[i] = (value - measures.mean) * measures.scale; });
}
