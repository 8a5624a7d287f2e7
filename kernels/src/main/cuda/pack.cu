// Copies runs of sparse rows into another batch, and closes the gaps between the rows of each run.
#include "common.cuh"

struct Run {
  const Span* spans;
  const Entry* entries;
  Long rows;
  int* offsets;  // [rows], the entries of the run that come before each row
  Span* packed;  // [rows]
  Long firstEntry;
};

// Fills each run's offsets, and writes its number of entries to `totals`. One warp a run.
extern "C" __global__ void packOffsets(const Run* runs, int firstRun, int* totals) {
  Run run = runs[firstRun + blockIdx.y];
  int total = 0;
  for (Long row = laneIndex(); row - laneIndex() < run.rows; row += WARP) {
    int count = row < run.rows ? run.spans[row].count : 0;
    int through = count;
#pragma unroll
    for (int distance = 1; distance < WARP; distance *= 2) {
      int before = __shfl_sync(ALL_LANES, through, max(laneIndex() - distance, 0));
      if (laneIndex() >= distance) through += before;
    }
    if (row < run.rows) run.offsets[row] = total + through - count;
    total += __shfl_sync(ALL_LANES, through, WARP - 1);
  }
  if (laneIndex() == 0) totals[firstRun + blockIdx.y] = total;
}

// Copies the rows to their offsets from each run's first entry. One warp a row.
extern "C" __global__ void packRows(const Run* runs, int firstRun, Entry* packed) {
  Run run = runs[firstRun + blockIdx.y];
  for (Long row = warpInGrid(); row < run.rows; row += warpsInGrid()) {
    Span from = run.spans[row];
    Span to = {(int)run.firstEntry + run.offsets[row], from.count};
    for (int e = laneIndex(); e < from.count; e += WARP) {
      packed[to.start + e] = run.entries[from.start + e];
    }
    if (laneIndex() == 0) run.packed[row] = to;
  }
}
