// One scale of a patch-normalised filter bank: S1 of HMAX.
//
//   filters  [groups, side (x), side (y), 4]; the last group is filled up with zeros
//
// One thread makes four filters' responses at eight pixels, one above another. As it moves down a
// column of the filters it keeps the pixels in registers, so one new pixel and one broadcast read
// of the filters feed 40 multiply-adds. Lanes lie side by side, so reads are coalesced.
#include "common.cuh"

constexpr int STRIP = 8;

struct Item {
  const float* image;
  Long height, width;
  float* responses;  // [height, width, count], zeroed by the caller for the sake of the border
};

extern "C" __global__ void __launch_bounds__(128)
    gabor(const Item* items, int firstItem, const float* filters, int count, int side,
          float floor) {
  Item item = items[firstItem + blockIdx.y];
  int height = item.height, width = item.width;
  int down = height - side, across = width - side;
  if (down <= 0 || across <= 0) return;
  Long strips = (Long)((down + STRIP - 1) / STRIP) * across;

  for (Long task = threadInGrid(); task < strips * ((count + 3) / 4); task += threadsInGrid()) {
    int group = task / strips, strip = task % strips;
    int top = 1 + strip / across * STRIP, left = 1 + strip % across;
    const float* tap = filters + (Long)group * side * side * 4;

    float4 sums[STRIP] = {};
    float squares[STRIP] = {};
    for (int x = left; x < left + side; x++) {
      // The last strip may hang over the edge; what it computes there is not written.
      auto pixelAt = [&](int y) { return __ldg(item.image + (min(y, height - 1) * width + x)); };
      float pixels[STRIP];
#pragma unroll
      for (int i = 1; i < STRIP; i++) pixels[i] = pixelAt(top + i - 1);
#pragma unroll 8
      for (int y = 0; y < side; y++, tap += 4) {
#pragma unroll
        for (int i = 1; i < STRIP; i++) pixels[i - 1] = pixels[i];
        pixels[STRIP - 1] = pixelAt(top + y + STRIP - 1);
        float4 weights = readFour(tap);
#pragma unroll
        for (int i = 0; i < STRIP; i++) {
          addScaled(sums[i], pixels[i], weights);
          squares[i] += pixels[i] * pixels[i];
        }
      }
    }

#pragma unroll
    for (int i = 0; i < STRIP; i++) {
      float norm = sqrtf(squares[i]);
      if (top + i > down || !(norm > floor)) continue;
      Long pixel = (Long)(top + i + side / 2) * width + left + side / 2;
      float dots[4], scale = 1 / norm;
      unpack(sums[i], dots);
#pragma unroll
      for (int j = 0; j < 4; j++) {
        int filter = group * 4 + j;
        if (filter < count) item.responses[pixel * count + filter] = fabsf(dots[j]) * scale;
      }
    }
  }
}
