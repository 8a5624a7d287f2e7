// The sums that a dictionary update needs: transpose(X) times X and times the signals.
//
// Adding into shared totals would make the rounding depend on scheduling. So the codes are first
// transposed by a counting sort, which lists each atom's users in order, and then each atom sums
// over its own list. The sort cuts the rows into segments of `segmentRows`.
#include "common.cuh"

constexpr int WARPS = 8;
constexpr int DENSE_BAND = 4 * WARP;
constexpr int SPARSE_BAND = 1024;

// Counts each atom's users in each segment, in zeroed `cursors` [segments, atoms].
// One thread a row.
extern "C" __global__ void statisticsCount(const Span* codes, const Entry* entries, int rows,
                                           int segmentRows, int atoms, int* cursors) {
  if (threadInGrid() >= rows) return;
  int row = threadInGrid();
  Span code = codes[row];
  for (int e = 0; e < code.count; e++) {
    Entry entry = entries[code.start + e];
    if (entry.value != 0) atomicAdd(cursors + (Long)(row / segmentRows) * atoms + entry.column, 1);
  }
}

// Turns the counts into offsets within each atom's list, and finds the list a place by adding to
// `placed`, which starts at zero. Where a list lies has no effect on any sum. One thread an atom.
extern "C" __global__ void statisticsPlace(int* cursors, int segments, int atoms, int* placed,
                                           Span* lists, float* uses) {
  if (threadInGrid() >= atoms) return;
  int atom = threadInGrid();
  int total = 0;
  for (int first = 0; first < segments; first += 8) {
    int counts[8];
    int* cursor = cursors + (Long)first * atoms + atom;
#pragma unroll
    for (int i = 0; i < 8; i++) counts[i] = first + i < segments ? cursor[(Long)i * atoms] : 0;
#pragma unroll
    for (int i = 0; i < 8; i++) {
      if (first + i < segments) cursor[(Long)i * atoms] = total;
      total += counts[i];
    }
  }
  lists[atom] = {atomicAdd(placed, total), total};
  uses[atom] = total;
}

// Writes each user's row and coefficient. One warp a segment, a row at a time; the atoms of a row
// differ, so no two lanes share a cursor.
extern "C" __global__ void statisticsSort(const Span* codes, const Entry* entries, int rows,
                                          int segmentRows, int atoms, int* cursors,
                                          const Span* lists, Entry* users) {
  Long first = warpInGrid() * segmentRows;
  for (Long row = first; row < rows && row < first + segmentRows; row++) {
    Span code = codes[row];
    for (int e = laneIndex(); e < code.count; e += WARP) {
      Entry entry = entries[code.start + e];
      if (entry.value == 0) continue;
      int place = cursors[warpInGrid() * atoms + entry.column]++;
      users[lists[entry.column].start + place] = {(int)row, entry.value};
    }
    __syncwarp();
  }
}

// The next two kernels fill `sums` [atoms, length]. One block takes an atom and a band of columns;
// its warps share out the users, and their partial sums are added in order. Atoms vary fastest, so
// blocks that run together read the same band of the signals.
struct Share {
  int atom, firstColumn;

  __device__ Share(int atoms, int band)
      : atom(blockIdx.x % atoms), firstColumn(blockIdx.x / atoms * band) {}

  template <int BAND>
  __device__ void write(float (&partials)[WARPS][BAND], int length, float* sums) const {
    __syncthreads();
    for (int i = threadIdx.x; i < BAND && firstColumn + i < length; i += WARPS * WARP) {
      float sum = 0;
#pragma unroll
      for (int warp = 0; warp < WARPS; warp++) sum += partials[warp][i];
      sums[(Long)atom * length + firstColumn + i] = sum;
    }
  }
};

extern "C" __global__ void __launch_bounds__(WARPS * WARP)
    statisticsDense(const Span* lists, const Entry* users, int atoms, const float* signals,
                    int length, float* sums) {
  __shared__ float partials[WARPS][DENSE_BAND];
  Share share(atoms, DENSE_BAND);
  Span list = lists[share.atom];
  int column = share.firstColumn + laneIndex();

  float own[DENSE_BAND / WARP] = {};
#pragma unroll 4
  for (int u = warpInBlock(); u < list.count; u += WARPS) {
    Entry user = users[list.start + u];
    const float* signal = signals + (Long)user.column * length + column;
#pragma unroll
    for (int i = 0; i < DENSE_BAND / WARP; i++) {
      own[i] += user.value * (column + i * WARP < length ? __ldg(signal + i * WARP) : 0);
    }
  }
#pragma unroll
  for (int i = 0; i < DENSE_BAND / WARP; i++) {
    partials[warpInBlock()][i * WARP + laneIndex()] = own[i];
  }
  share.write(partials, length, sums);
}

extern "C" __global__ void __launch_bounds__(WARPS * WARP)
    statisticsSparse(const Span* lists, const Entry* users, int atoms, const Span* signals,
                     const Entry* entries, int length, float* sums) {
  __shared__ float partials[WARPS][SPARSE_BAND];
  Share share(atoms, SPARSE_BAND);
  Span list = lists[share.atom];
  float(&own)[SPARSE_BAND] = partials[warpInBlock()];
  for (int i = laneIndex(); i < SPARSE_BAND; i += WARP) own[i] = 0;

  // The lanes look up 32 users at once, then go through their rows together.
  for (int first = warpInBlock() * WARP; first < list.count; first += WARPS * WARP) {
    Entry user = users[list.start + min(first + laneIndex(), list.count - 1)];
    Span row = signals[user.column];
    for (int u = 0; u < min(WARP, list.count - first); u++) {
      float weight = __shfl_sync(ALL_LANES, user.value, u);
      int start = __shfl_sync(ALL_LANES, row.start, u);
      int count = __shfl_sync(ALL_LANES, row.count, u);
      __syncwarp();
      for (int e = laneIndex(); e < count; e += WARP) {
        Entry entry = entries[start + e];
        unsigned i = entry.column - share.firstColumn;
        if (i < SPARSE_BAND) own[i] += weight * entry.value;
      }
    }
  }
  share.write(partials, length, sums);
}
