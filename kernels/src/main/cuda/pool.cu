// Reduces each channel over a sliding window and over several maps of one shape: C1 of HMAX.
//
// One thread an output value. Padding takes no part.
#include "common.cuh"

struct Item {
  Long offset;  // of this item in every input
  Long height, width, channels;
  float* pooled;
  Long size, across;
};

extern "C" __global__ void pool(const Item* items, int firstItem, const float* const* inputs,
                                int inputCount, int side, int stride, int padding, int reduction) {
  Item item = items[firstItem + blockIdx.y];
  for (Long at = threadInGrid(); at < item.size; at += threadsInGrid()) {
    int position = at / item.channels;
    int top = position / (int)item.across * stride - padding;
    int left = position % (int)item.across * stride - padding;
    int bottom = min(top + side, (int)item.height), right = min(left + side, (int)item.width);
    Long first = item.offset + at % item.channels;

    float pooled = identityOf(reduction);
    for (int input = 0; input < inputCount; input++) {
      for (int y = max(top, 0); y < bottom; y++) {
        const float* row = inputs[input] + first + y * item.width * item.channels;
        // Summing each row apart keeps the rounding error of a wide window small.
        float line = identityOf(reduction);
#pragma unroll 4
        for (int x = max(left, 0); x < right; x++) {
          line = combine(reduction, line, __ldg(row + x * item.channels));
        }
        pooled = combine(reduction, pooled, line);
      }
    }
    item.pooled[at] = pooled;
  }
}
