// One 128 x 128 tile of a matrix product, by a block of 256 threads that hold 8 x 8 sums each.
//
// The operands pass through shared memory in slices 8 deep. While one slice is multiplied the next
// is on its way from global memory into registers, and is then stored in the other half of the
// shared buffer, so a slice costs one barrier.
#pragma once
#include "common.cuh"

constexpr int TILE = 128;
constexpr int TILE_THREADS = 256;
constexpr int SLICE = 8;
constexpr int OWNED = 8;

// Four values of padding put the two threads that store one line in different banks.
typedef float Slice[SLICE][TILE + 4];

struct alignas(16) TileBuffer {
  Slice left[2], right[2];
};

// A thread owns two runs of four rows, half a tile apart, and columns likewise.
__device__ inline int ownedRow(int i) { return threadIdx.x / 16 * 4 + i / 4 * (TILE / 2) + i % 4; }
__device__ inline int ownedColumn(int j) {
  return threadIdx.x % 16 * 4 + j / 4 * (TILE / 2) + j % 4;
}

// Where an operand is contiguous in depth, two threads fetch four values each of every line.
__device__ inline int fetchedLine() { return threadIdx.x / 2; }
__device__ inline int fetchedDepth() { return threadIdx.x % 2 * 4; }

__device__ inline void storeAlongDepth(Slice& slice, float4 four) {
  slice[fetchedDepth()][fetchedLine()] = four.x;
  slice[fetchedDepth() + 1][fetchedLine()] = four.y;
  slice[fetchedDepth() + 2][fetchedLine()] = four.z;
  slice[fetchedDepth() + 3][fetchedLine()] = four.w;
}

__device__ inline bool isAligned(const float* address) { return (Long)address % 16 == 0; }

// A tile's share of a matrix in memory. Its lines are the product's rows, or its columns.
struct MatrixOperand {
  const float* next;
  int stride;
  int linesLeft, depthLeft;
  bool alongDepth;

  __device__ MatrixOperand(const float* matrix, int stride, bool alongDepth, int firstLine,
                           int lines, int depth)
      : stride(stride), alongDepth(alongDepth) {
    int line = firstLine + (alongDepth ? fetchedLine() : laneIndex() * 4);
    int level = alongDepth ? fetchedDepth() : warpInBlock();
    next = matrix + (alongDepth ? (Long)line * stride + level : (Long)level * stride + line);
    linesLeft = lines - line;
    depthLeft = depth - level;
  }

  __device__ float4 fetch() {
    int count = linesLeft <= 0 || depthLeft <= 0 ? 0 : alongDepth ? depthLeft : linesLeft;
    const float* at = next;
    next += alongDepth ? SLICE : (Long)SLICE * stride;
    depthLeft -= SLICE;
    if (count >= 4 && isAligned(at)) return readFour(at);
    return make_float4(count > 0 ? __ldg(at) : 0, count > 1 ? __ldg(at + 1) : 0,
                       count > 2 ? __ldg(at + 2) : 0, count > 3 ? __ldg(at + 3) : 0);
  }

  __device__ void store(Slice& slice, float4 four) {
    if (alongDepth) {
      storeAlongDepth(slice, four);
    } else {
      *(float4*)&slice[warpInBlock()][laneIndex() * 4] = four;
    }
  }
};

template <class Left, class Right>
__device__ inline void multiplyTile(Left& left, Right& right, int depth, TileBuffer& buffer,
                                    float (&sums)[OWNED][OWNED]) {
  left.store(buffer.left[0], left.fetch());
  right.store(buffer.right[0], right.fetch());
  for (int half = 0; depth > 0; depth -= SLICE, half ^= 1) {
    __syncthreads();  // this half is written, and the other is no longer read
    float4 nextLeft = left.fetch();
    float4 nextRight = right.fetch();
#pragma unroll
    for (int level = 0; level < SLICE; level++) {
      float x[OWNED], y[OWNED];
#pragma unroll
      for (int i = 0; i < OWNED; i += 4) {
        unpack(*(const float4*)&buffer.left[half][level][ownedRow(i)], x + i);
        unpack(*(const float4*)&buffer.right[half][level][ownedColumn(i)], y + i);
      }
#pragma unroll
      for (int i = 0; i < OWNED; i++) {
#pragma unroll
        for (int j = 0; j < OWNED; j++) sums[i][j] += x[i] * y[j];
      }
    }
    left.store(buffer.left[half ^ 1], nextLeft);
    right.store(buffer.right[half ^ 1], nextRight);
  }
}
