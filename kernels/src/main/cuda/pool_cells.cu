// Signed max pooling of sparse codes over square cells, into sparse rows.
//
// One warp a cell. It pools a band of channels in shared memory, then writes those that are not
// zero. Non-negative floats order like their bit patterns, so an integer atomicMax is exact and
// scheduling cannot change the result.
#include "common.cuh"

constexpr int BAND = 1024;
constexpr int WARPS = 4;

struct Item {
  const Span* codes;
  Long width, atoms;
  Span* cells;
  Long cellCount, across;
  Long firstEntry, room;  // each cell has room for this many entries
};

// No row of the codes has more than `widest` entries, which is at least 1.
extern "C" __global__ void __launch_bounds__(WARPS * WARP)
    poolCells(const Item* items, int firstItem, const Entry* codes, int widest, int side,
              int padding, Entry* pooled) {
  __shared__ int bands[WARPS][BAND];
  int(&band)[BAND] = bands[warpInBlock()];
  Item item = items[firstItem + blockIdx.y];
  int atoms = item.atoms;

  for (Long cell = warpInGrid(); cell < item.cellCount; cell += warpsInGrid()) {
    int top = (int)cell / (int)item.across * side - padding;
    int left = (int)cell % (int)item.across * side - padding;
    Span row = {(int)(item.firstEntry + cell * item.room), 0};
    for (int first = 0; first < 2 * atoms; first += BAND) {
      int channels = min(BAND, 2 * atoms - first);
      for (int i = laneIndex(); i < channels; i += WARP) band[i] = 0;
      __syncwarp();
      for (int slot = laneIndex(); slot < side * side * widest; slot += WARP) {
        int position = slot / widest, e = slot % widest;
        int y = top + position / side, x = left + position % side;
        if (y < 0 || x < 0) continue;
        Span code = item.codes[y * item.width + x];
        if (e >= code.count) continue;
        Entry entry = codes[code.start + e];
        int channel = (entry.value < 0 ? atoms : 0) + entry.column - first;
        if (channel >= 0 && channel < channels) {
          atomicMax(&band[channel], __float_as_int(fabsf(entry.value)));
        }
      }
      __syncwarp();
      for (int i = laneIndex(); i - laneIndex() < channels; i += WARP) {
        appendNonZero(pooled, row, first + i, i < channels ? __int_as_float(band[i]) : 0);
      }
    }
    if (laneIndex() == 0) item.cells[cell] = row;
  }
}
