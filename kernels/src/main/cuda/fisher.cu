// The two ends of a Fisher vector: descriptors become points, and their moments (see mixture.cu)
// become the vector. Reference: Mixtures.fisherVector.
#include "tile.cuh"

__device__ inline float signedRoot(float x) {
  float root = sqrtf(fabsf(x));
  return x < 0 ? -root : root;
}

// Descriptors, whose roots are taken on their way to shared memory.
struct RootOperand : MatrixOperand {
  using MatrixOperand::MatrixOperand;

  __device__ void store(Slice& slice, float4 four) {
    storeAlongDepth(slice, make_float4(signedRoot(four.x), signedRoot(four.y), signedRoot(four.z),
                                       signedRoot(four.w)));
  }
};

struct Map {
  const float* descriptors;  // [down, across, channels]
  float* powers;             // [down * across, width]: (x, x², 1) and then zeros
  Long down, across;
};

//   axes  [dimensions, channels]
//
// One block a tile of descriptors and axes. The first of each row of tiles also writes what follows
// from no axis: the place, the 1 and the zeros.
extern "C" __global__ void __launch_bounds__(TILE_THREADS, 2)
    fisherPoints(const Map* maps, int firstMap, const float* axes, int dimensions, int channels,
                 float span, int width) {
  __shared__ TileBuffer buffer;
  const Map& map = maps[firstMap + blockIdx.y];
  int count = map.down * map.across;
  int length = dimensions + 2;
  int tilesAcross = (dimensions + TILE - 1) / TILE;
  int firstRow = blockIdx.x / tilesAcross * TILE;
  int firstAxis = blockIdx.x % tilesAcross * TILE;
  if (firstRow >= count) return;

  int position = firstRow + threadIdx.x;
  if (firstAxis == 0 && threadIdx.x < TILE && position < count) {
    float* powers = map.powers + (Long)position * width;
    int down = map.down, across = map.across;
    float y = span * ((position / across + 0.5f) / down - 0.5f);
    float x = span * ((position % across + 0.5f) / across - 0.5f);
    powers[dimensions] = y;
    powers[dimensions + 1] = x;
    powers[length + dimensions] = y * y;
    powers[length + dimensions + 1] = x * x;
    for (int i = 2 * length; i < width; i++) powers[i] = i == 2 * length;
  }

  RootOperand x(map.descriptors, channels, true, firstRow, count, channels);
  MatrixOperand y(axes, channels, true, firstAxis, dimensions, channels);
  float sums[OWNED][OWNED] = {};
  multiplyTile(x, y, channels, buffer, sums);

#pragma unroll
  for (int i = 0; i < OWNED; i++) {
    int row = firstRow + ownedRow(i);
    float* powers = map.powers + (Long)row * width;
#pragma unroll
    for (int j = 0; j < OWNED; j++) {
      int axis = firstAxis + ownedColumn(j);
      if (row < count && axis < dimensions) {
        powers[axis] = sums[i][j];
        powers[length + axis] = sums[i][j] * sums[i][j];
      }
    }
  }
}

//   moments           [items, components, 2 * length + 1]
//   means, variances  [components, length]
//   vectors           [items, 2, components, length]
//
// One block a half of a vector, and one warp a Gaussian. A value is only ever read by the thread
// that wrote it.
extern "C" __global__ void fisherVector(const float* moments, const float* means,
                                        const float* variances, int components, int length,
                                        float softening, float halfNorm, float* vectors) {
  __shared__ double partials[WARP];
  bool ofVariances = blockIdx.x % 2;
  moments += (Long)(blockIdx.x / 2) * components * (2 * length + 1);
  float* half = vectors + (Long)blockIdx.x * components * length;
  int warps = blockDim.x / WARP;

  double total = 0;
  for (int component = warpInBlock(); component < components; component += warps) {
    const float* sums = moments + component * (2 * length + 1);
    float count = sums[2 * length];
    float squares = 0;
    for (int i = laneIndex(); i < length; i += WARP) {
      int at = component * length + i;
      float shift = sums[i] - count * means[at];
      // Σ q (x − μ)² = Σ q x² − μ (Σ q x + Σ q (x − μ))
      float pull = ofVariances
                       ? (sums[length + i] - means[at] * (sums[i] + shift)) / variances[at] - count
                       : shift / sqrtf(variances[at]);
      float value = signedRoot(pull);
      half[at] = value;
      squares += value * value;
    }
    squares = reduceLanes(SUM, squares);
    float scale = 1 / sqrtf(squares + softening);
    for (int i = laneIndex(); i < length; i += WARP) half[component * length + i] *= scale;
    if (laneIndex() == 0) total += squares / (squares + softening);
  }

  float norm = sqrtf((float)reduceBlock(SUM, total, partials));
  float scale = norm == 0 ? 0 : halfNorm / norm;
  for (int component = warpInBlock(); component < components; component += warps) {
    for (int i = laneIndex(); i < length; i += WARP) half[component * length + i] *= scale;
  }
}
