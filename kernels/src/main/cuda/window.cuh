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

  // Deals the values in turn to a group of LANES lanes, and calls visit(index, value) on each.
  template <int LANES, class Visit>
  __device__ void forEach(Visit visit) const {
    if (run == 0) return;
    int first = threadIdx.x % LANES;
    int row = first / run, column = first % run;
    int rowStep = LANES / run, columnStep = LANES % run;
#pragma unroll 4
    for (int index = first; index < length(); index += LANES) {
      visit(index, at(row, column));
      row += rowStep;
      column += columnStep;
      if (column >= run) {
        column -= run;
        row++;
      }
    }
  }
};

// The values of these are fixed by Codes.java.
enum Divisor { CONSTANT, FLOORED_NORM, SOFT_NORM };

// A window's values become (value - mean) * scale, whose norm is `norm`.
struct Measures {
  float mean, scale, norm;
};

// Sums are in float64, which holds the square of any float32 and survives the centring.
struct Conditioning {
  int centred, divisor;
  float constant;

  __device__ Measures of(double mean, double squares) const {
    double norm = sqrt(squares);
    double by = divisor == CONSTANT       ? (double)constant
                : divisor == FLOORED_NORM ? larger(norm, (double)constant)
                                          : sqrt(squares + constant);
    double scale = 1 / by;
    return {(float)mean, (float)scale, (float)(norm * scale)};
  }

  template <int LANES>
  __device__ Measures measure(const Window& window) const {
    double sum = 0, squares = 0;
    window.forEach<LANES>([&](int, double value) {
      sum += value;
      squares += value * value;
    });
    squares = reduceLanes<LANES>(SUM, squares);
    if (!centred) return of(0, squares);
    sum = reduceLanes<LANES>(SUM, sum);
    double mean = sum / window.length();
    return of(mean, larger(squares - sum * mean, 0.0));
  }
};
