// Changes between dense and sparse storage. One warp a row.
#include "common.cuh"

struct Item {
  float* values;
  Span* spans;
  Long rows, columns;
  Long firstEntry;
};

// The caller zeroes the values.
extern "C" __global__ void expand(const Item* items, int firstItem, const Entry* entries) {
  Item item = items[firstItem + blockIdx.y];
  for (Long row = warpInGrid(); row < item.rows; row += warpsInGrid()) {
    Span span = item.spans[row];
    for (int e = laneIndex(); e < span.count; e += WARP) {
      Entry entry = entries[span.start + e];
      item.values[row * item.columns + entry.column] = entry.value;
    }
  }
}

// Each row has room for an entry in every column.
extern "C" __global__ void compress(const Item* items, int firstItem, Entry* entries) {
  Item item = items[firstItem + blockIdx.y];
  for (Long row = warpInGrid(); row < item.rows; row += warpsInGrid()) {
    const float* values = item.values + row * item.columns;
    Span span = {(int)(item.firstEntry + row * item.columns), 0};
    for (int column = laneIndex(); column - laneIndex() < item.columns; column += WARP) {
      appendNonZero(entries, span, column, column < item.columns ? values[column] : 0);
    }
    if (laneIndex() == 0) item.spans[row] = span;
  }
}
