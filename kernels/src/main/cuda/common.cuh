// What every kernel shares: storage formats, thread numbering and reductions over a warp.
//
// A batch of unequal items takes one launch. The host sends a table with one record an item, all
// of whose fields are 64 bits wide, and blockIdx.y picks the record. Blocks are one-dimensional
// and hold whole warps.
#pragma once

typedef long long Long;

constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffffu;

// A sparse array is one Span a row, pointing into the entries that the whole batch shares.
struct alignas(8) Span {
  int start;
  int count;
};

struct alignas(8) Entry {
  int column;
  float value;
};

// The values of these are fixed by Codes.java.
enum Reduction { SUM, MAXIMUM, MINIMUM };

__device__ inline int laneIndex() { return threadIdx.x % WARP; }
__device__ inline int warpInBlock() { return threadIdx.x / WARP; }
__device__ inline Long threadInGrid() { return (Long)blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline Long threadsInGrid() { return (Long)gridDim.x * blockDim.x; }
__device__ inline Long warpInGrid() { return threadInGrid() / WARP; }
__device__ inline Long warpsInGrid() { return threadsInGrid() / WARP; }

__device__ inline float infinity() { return __int_as_float(0x7f800000); }
__device__ inline float notANumber() { return __int_as_float(0x7fc00000); }

// Unlike fmaxf and fminf, these keep a NaN.
template <class T>
__device__ inline T larger(T x, T y) {
  return x > y || x != x ? x : y;
}

template <class T>
__device__ inline T smaller(T x, T y) {
  return x < y || x != x ? x : y;
}

__device__ inline float identityOf(int reduction) {
  return reduction == SUM ? 0 : reduction == MAXIMUM ? -infinity() : infinity();
}

template <class T>
__device__ inline T combine(int reduction, T x, T y) {
  return reduction == SUM ? x + y : reduction == MAXIMUM ? larger(x, y) : smaller(x, y);
}

// Reduces over each aligned group of LANES lanes, all of which get the result.
template <int LANES = WARP, class T>
__device__ inline T reduceLanes(int reduction, T value) {
#pragma unroll
  for (int distance = LANES / 2; distance > 0; distance /= 2) {
    value = combine(reduction, value, __shfl_xor_sync(ALL_LANES, value, distance));
  }
  return value;
}

// Reduces over the block, all of whose threads get the result. `partials` is shared memory.
__device__ inline double reduceBlock(int reduction, double value, double (&partials)[WARP]) {
  value = reduceLanes(reduction, value);
  if (blockDim.x == WARP) return value;
  if (laneIndex() == 0) partials[warpInBlock()] = value;
  __syncthreads();
  value = partials[0];
  for (int warp = 1; warp < blockDim.x / WARP; warp++) {
    value = combine(reduction, value, partials[warp]);
  }
  __syncthreads();
  return value;
}

// Appends the lanes' non-zero values to a sparse row, in lane order.
__device__ inline void appendNonZero(Entry* entries, Span& row, int column, float value) {
  unsigned kept = __ballot_sync(ALL_LANES, value != 0);
  int before = __popc(kept & ((1u << laneIndex()) - 1));
  if (value != 0) entries[row.start + row.count + before] = {column, value};
  row.count += __popc(kept);
}

// Reads four floats from an address that is a multiple of 16, and that the kernel never writes.
__device__ inline float4 readFour(const float* values) { return __ldg((const float4*)values); }

__device__ inline void addScaled(float4& sum, float scale, float4 values) {
  sum.x += scale * values.x;
  sum.y += scale * values.y;
  sum.z += scale * values.z;
  sum.w += scale * values.w;
}

__device__ inline void unpack(float4 four, float* values) {
  values[0] = four.x;
  values[1] = four.y;
  values[2] = four.z;
  values[3] = four.w;
}
