// Dense upright SIFT: smoothing, each pixel's votes for the orientation bins, then descriptors.
#include "common.cuh"

constexpr int CELLS = 4;
constexpr int BINS = 8;

struct Item {
  Long offset;  // in pixels
  Long height, width;
  float* descriptors;
  Long count, across;
};

// Smooths along one axis, repeating the edge. One thread a pixel.
extern "C" __global__ void siftSmooth(const Item* items, int firstItem, const float* images,
                                      const float* taps, int tapCount, int vertical,
                                      float* smoothed) {
  Item item = items[firstItem + blockIdx.y];
  int width = item.width;
  for (Long at = threadInGrid(); at < item.height * width; at += threadsInGrid()) {
    int place = vertical ? (int)at / width : (int)at % width;
    int last = (vertical ? item.height : width) - 1;
    float sum = 0;
    for (int tap = 0; tap < tapCount; tap++) {
      int shift = max(0, min(place + tap - tapCount / 2, last)) - place;
      sum += taps[tap] * images[item.offset + at + shift * (vertical ? width : 1)];
    }
    smoothed[item.offset + at] = sum;
  }
}

// Splits each gradient's magnitude between two bins of `votes` [pixels, 8]. One thread a pixel.
extern "C" __global__ void siftVotes(const Item* items, int firstItem, const float* images,
                                     float4* votes) {
  Item item = items[firstItem + blockIdx.y];
  int width = item.width;
  for (Long at = threadInGrid(); at < item.height * width; at += threadsInGrid()) {
    int y = (int)at / width, x = (int)at % width;
    int above = y > 0, below = y < item.height - 1, before = x > 0, after = x < width - 1;
    const float* pixel = images + item.offset + at;
    float dy = (pixel[below * width] - pixel[-above * width]) * (above && below ? 0.5f : 1);
    float dx = (pixel[after] - pixel[-before]) * (before && after ? 0.5f : 1);
    float magnitude = sqrtf(dx * dx + dy * dy);
    float angle = atan2f(dy, dx) * (BINS / 6.283185307179586f);

    auto vote = [&](int bin) {
      float distance = fabsf(angle - bin);
      return magnitude * fmaxf(0, 1 - fminf(distance, fabsf(BINS - distance)));
    };
    votes[2 * (item.offset + at)] = make_float4(vote(0), vote(1), vote(2), vote(3));
    votes[2 * (item.offset + at) + 1] = make_float4(vote(4), vote(5), vote(6), vote(7));
  }
}

__device__ inline float normInWarp(float4 four) {
  float own = four.x * four.x + four.y * four.y + four.z * four.z + four.w * four.w;
  return sqrtf(reduceLanes(SUM, own));
}

//   weights  [4, side], a pixel's weight in each cell along one axis
//
// One warp a descriptor: two lanes a cell, with four bins each. A cell reaches half a cell into
// its neighbours.
extern "C" __global__ void sift(const Item* items, int firstItem, const float* votes,
                                const float* weights, int side, int stride, float flatNorm,
                                float clip) {
  Item item = items[firstItem + blockIdx.y];
  int cellRow = laneIndex() / 2 / CELLS, cellColumn = laneIndex() / 2 % CELLS;
  auto begin = [&](int cell) { return max(0, (2 * cell - 1) * side / (2 * CELLS)); };
  auto end = [&](int cell) { return min(side, ((2 * cell + 3) * side + CELLS) / (2 * CELLS)); };

  for (Long index = warpInGrid(); index < item.count; index += warpsInGrid()) {
    int top = (int)index / (int)item.across * stride, left = (int)index % (int)item.across * stride;
    float4 raw = {};
    for (int y = begin(cellRow); y < end(cellRow); y++) {
      const float* row =
          votes + (item.offset + (top + y) * item.width + left) * BINS + laneIndex() % 2 * 4;
      float4 line = {};
      for (int x = begin(cellColumn); x < end(cellColumn); x++) {
        addScaled(line, weights[cellColumn * side + x], readFour(row + x * BINS));
      }
      addScaled(raw, weights[cellRow * side + y], line);
    }

    float norm = normInWarp(raw);
    float4 descriptor = {};
    if (norm > flatNorm) {
      float cap = clip * norm;
      raw = make_float4(fminf(raw.x, cap), fminf(raw.y, cap), fminf(raw.z, cap), fminf(raw.w, cap));
      addScaled(descriptor, 1 / normInWarp(raw), raw);
    }
    ((float4*)item.descriptors)[index * WARP + laneIndex()] = descriptor;
  }
}
