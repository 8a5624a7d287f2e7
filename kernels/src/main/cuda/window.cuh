// Finds and reads the windows of a batch of maps. Windows are numbered through the whole batch,
// so that a launch can take any run of them.
#pragma once
#include "common.cuh"

struct Map {
  const void* data;        // floats, or the Span of each position
  const float* positions;  // pairs of row and column on the grid of windows; null for all windows
  Long firstWindow;        // the windows of the maps before this one
  Long firstValue;         // and the values in those windows
  Long height, width, channels;
  Long down, across;
  Long side, stride, padding;
};

// Returns the map that holds a window. Maps with no windows are passed over.
__device__ inline const Map& mapOf(const Map* maps, int count, int window) {
  int low = 0;
  while (count > 1) {
    int half = count / 2;
    if (maps[low + half].firstWindow <= window) low += half;
    count -= half;
  }
  return maps[low];
}

struct Corner {
  int top, left;
};

// A position off the grid gets a corner far above the map, so its window is all padding.
__device__ inline Corner cornerOf(const Map& map, int window) {
  int index = window - (int)map.firstWindow;
  int row, column;
  if (map.positions) {
    row = (int)map.positions[2LL * index];
    column = (int)map.positions[2LL * index + 1];
    if (row < 0 || row >= map.down || column < 0 || column >= map.across) {
      return {-(int)map.side, 0};
    }
  } else {
    row = index / (int)map.across;
    column = index % (int)map.across;
  }
  return {row * (int)map.stride - (int)map.padding, column * (int)map.stride - (int)map.padding};
}

// A window of a dense map: `side` runs of neighbouring values.
struct Window {
  const float* values;
  int height, pitch;  // of the map, in rows and values
  int top, left;      // likewise
  int side, run;

  __device__ Window(const Map& map, int window) {
    Corner corner = cornerOf(map, window);
    values = (const float*)map.data;
    height = map.height;
    pitch = (int)map.width * (int)map.channels;
    top = corner.top;
    left = corner.left * (int)map.channels;
    side = map.side;
    run = side * (int)map.channels;
  }

  __device__ int length() const { return side * run; }

  __device__ bool inside(int row, int column) const {
    return (unsigned)(top + row) < (unsigned)height && (unsigned)(left + column) < (unsigned)pitch;
  }

  __device__ const float* address(int row, int column) const {
    return values + (Long)(top + row) * pitch + (left + column);
  }

  __device__ float at(int row, int column) const {
    return inside(row, column) ? __ldg(address(row, column)) : 0;
  }

  // Deals the columns in turn to a group of LANES lanes, and calls visit(index, value) on each value.
  template <int LANES, class Visit>
  __device__ void forEach(Visit visit) const {
    int first = threadIdx.x % LANES;
    if (!inside(0, 0) || !inside(side - 1, run - 1)) {
      walk<LANES>(visit, [&](const float* value, int row, int column) {
        return inside(row, column) ? __ldg(value) : 0;
      });
    } else if (side > 1) {
      walk<LANES>(visit, [](const float* value, int, int) { return __ldg(value); });
    } else {
      // With one row, only this loop keeps several reads in flight.
      const float* only = address(0, 0);
#pragma unroll 4
      for (int column = first; column < run; column += LANES) visit(column, __ldg(only + column));
    }
  }

 private:
  template <int LANES, class Visit, class Read>
  __device__ void walk(Visit visit, Read read) const {
#pragma unroll 1
    for (int column = threadIdx.x % LANES; column < run; column += LANES) {
      const float* value = address(0, column);
#pragma unroll 4
      for (int row = 0; row < side; row++, value += pitch) {
        visit(row * run + column, read(value, row, column));
      }
    }
  }
};
