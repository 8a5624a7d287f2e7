// The moments of points that Gaussians share. Reference: Mixtures.moments.
//
// A point x is kept as its powers (x, x², 1), in a row of `width` floats. Their product with the
// Gaussians gives the logarithms of the shares, which the host has a GEMM compute. The kernels here
// make the powers, and take the product of the shares with them. The shares are never stored.
//
// An item's points are cut into segments, whose moments are summed apart and then added in order.
// So one large item still fills the card, and no result depends on scheduling.
#include "tile.cuh"

constexpr float LEAST_EXPONENT = -50;  // as in GaussianMixture.java

struct Points {
  const float* points;  // [count, length]
  float* powers;        // [count, width]
  Long count;
};

// One warp a point.
extern "C" __global__ void mixturePowers(const Points* inputs, int firstInput, int length,
                                         int width) {
  Points input = inputs[firstInput + blockIdx.y];
  for (Long row = warpInGrid(); row < input.count; row += warpsInGrid()) {
    for (int i = laneIndex(); i < width; i += WARP) {
      float x = i < 2 * length ? input.points[row * length + (i < length ? i : i - length)] : 0;
      input.powers[row * width + i] = i < length ? x : i == 2 * length ? 1 : x * x;
    }
  }
}

// What turns a point's logarithms into shares that sum to 1.
struct alignas(8) Normaliser {
  float largest;
  float scale;
};

__device__ inline float density(float logarithm, float largest) {
  return expf(larger(logarithm - largest, LEAST_EXPONENT));
}

//   logs  [count, components]
//
// One warp a point.
extern "C" __global__ void mixtureNormalisers(const float* logs, int count, int components,
                                              Normaliser* normalisers) {
  for (Long row = warpInGrid(); row < count; row += warpsInGrid()) {
    const float* own = logs + row * components;
    float largest = -infinity();
    for (int i = laneIndex(); i < components; i += WARP) largest = fmaxf(largest, own[i]);
    largest = reduceLanes(MAXIMUM, largest);
    float sum = 0;
    for (int i = laneIndex(); i < components; i += WARP) sum += density(own[i], largest);
    sum = reduceLanes(SUM, sum);
    if (laneIndex() == 0) normalisers[row] = {largest, 1 / sum};
  }
}

// The transposed shares of a segment, made of the logarithms on their way to shared memory.
struct ShareOperand {
  MatrixOperand logs;
  const Normaliser* next;
  Normaliser normaliser;

  __device__ ShareOperand(const float* matrix, const Normaliser* normalisers, int firstComponent,
                          int components, int count)
      : logs(matrix, components, false, firstComponent, components, count),
        next(normalisers + warpInBlock()) {}

  __device__ float4 fetch() {
    normaliser = logs.depthLeft > 0 ? *next : Normaliser{0, 0};
    next += SLICE;
    return logs.fetch();
  }

  __device__ float share(float logarithm) const {
    return density(logarithm, normaliser.largest) * normaliser.scale;
  }

  __device__ void store(Slice& slice, float4 four) {
    logs.store(slice, make_float4(share(four.x), share(four.y), share(four.z), share(four.w)));
  }
};

struct Segment {
  Long first, count;  // in points
  float* moments;     // [components, columns]
};

// One block a tile of a segment's moments, which have a column for each power.
extern "C" __global__ void __launch_bounds__(TILE_THREADS, 2)
    mixtureMoments(const Segment* segments, int firstSegment, const float* logs,
                   const Normaliser* normalisers, int components, const float* powers, int columns,
                   int width) {
  __shared__ TileBuffer buffer;
  const Segment& segment = segments[firstSegment + blockIdx.y];
  int count = segment.count;
  int tilesAcross = (columns + TILE - 1) / TILE;
  int firstRow = blockIdx.x / tilesAcross * TILE;
  int firstColumn = blockIdx.x % tilesAcross * TILE;
  ShareOperand x(logs + segment.first * components, normalisers + segment.first, firstRow,
                 components, count);
  MatrixOperand y(powers + segment.first * width, width, false, firstColumn, width, count);
  float sums[OWNED][OWNED] = {};
  multiplyTile(x, y, count, buffer, sums);

  float* moments = segment.moments;
#pragma unroll
  for (int i = 0; i < OWNED; i++) {
    int row = firstRow + ownedRow(i);
#pragma unroll
    for (int j = 0; j < OWNED; j++) {
      int column = firstColumn + ownedColumn(j);
      if (row < components && column < columns) moments[row * columns + column] = sums[i][j];
    }
  }
}

struct Total {
  float* moments;      // [size]
  const float* terms;  // [count, size]
  Long count;
};

// Adds the moments of an item's segments to its total, in order. One thread a value.
extern "C" __global__ void mixtureAdd(const Total* totals, int firstTotal, int size) {
  Total total = totals[firstTotal + blockIdx.y];
  for (Long at = threadInGrid(); at < size; at += threadsInGrid()) {
    float sum = total.moments[at];
    for (Long term = 0; term < total.count; term++) sum += total.terms[term * size + at];
    total.moments[at] = sum;
  }
}
