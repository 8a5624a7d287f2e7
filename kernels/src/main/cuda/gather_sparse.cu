// Copies the windows of sparse maps into sparse rows. Windows may be divided, but not centred.
//
//   spans     [count], one for each window
//   gathered  [count, room], where `room` is the most entries that a window can have
//
// One warp a window. A row's entries come position by position, each position's in their own order.
#include "conditioning.cuh"

extern "C" __global__ void gatherSparse(const Map* maps, int mapCount, const Entry* entries,
                                        int count, int divisor, float constant, int room,
                                        Span* spans, Entry* gathered) {
  if (warpInGrid() >= count) return;
  int index = warpInGrid();
  const Map& map = mapOf(maps, mapCount, index);
  Corner corner = cornerOf(map, index);
  int side = map.side;

  Span row = {index * room, 0};
  double squares = 0;
  for (int y = max(corner.top, 0); y < min(corner.top + side, (int)map.height); y++) {
    for (int x = max(corner.left, 0); x < min(corner.left + side, (int)map.width); x++) {
      Span span = ((const Span*)map.data)[y * map.width + x];
      int firstColumn = ((y - corner.top) * side + x - corner.left) * (int)map.channels;
      for (int e = laneIndex(); e < span.count; e += WARP) {
        Entry entry = entries[span.start + e];
        gathered[row.start + row.count + e] = {firstColumn + entry.column, entry.value};
        squares += (double)entry.value * entry.value;
      }
      row.count += span.count;
    }
  }
  __syncwarp();

  float scale = Conditioning{false, divisor, constant}.of(0., reduceLanes(SUM, squares)).scale;
  for (int e = laneIndex(); e < row.count; e += WARP) gathered[row.start + e].value *= scale;
  if (laneIndex() == 0) spans[index] = row;
}
