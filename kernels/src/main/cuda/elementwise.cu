// Functions of single elements. One thread an element, striding over the grid.
#include "common.cuh"

// The values of these are fixed by Codes.java.
enum Unary { ABS, SIGN, SQRT, EXP };
enum Binary { ADD, SUBTRACT, MULTIPLY, DIVIDE, MAX, MIN, AT_LEAST };

__device__ inline float apply(int function, float x) {
  switch (function) {
    case ABS: return fabsf(x);
    case SIGN: return x > 0 ? 1 : x < 0 ? -1 : x;
    case SQRT: return sqrtf(x);
    default: return expf(x);
  }
}

__device__ inline float apply(int function, float x, float y) {
  switch (function) {
    case ADD: return x + y;
    case SUBTRACT: return x - y;
    case MULTIPLY: return x * y;
    case DIVIDE: return x / y;
    case MAX: return larger(x, y);
    case MIN: return smaller(x, y);
    default: return x >= y;
  }
}

extern "C" __global__ void unary(const float* __restrict__ x, Long size, int function,
                                 float* __restrict__ result) {
  for (Long at = threadInGrid(); at < size; at += threadsInGrid()) {
    result[at] = apply(function, x[at]);
  }
}

extern "C" __global__ void scalar(const float* __restrict__ x, Long size, int function, float y,
                                  float* __restrict__ result) {
  for (Long at = threadInGrid(); at < size; at += threadsInGrid()) {
    result[at] = apply(function, x[at], y);
  }
}

// An axis of the result, and each input's step along it: 0 where that input is repeated.
struct Axis {
  Long extent, xStep, yStep;
};

struct Item {
  const float *x, *y;
  float* result;
  Long size;
  Long firstAxis, lastAxis;  // innermost first
};

extern "C" __global__ void binary(const Item* items, int firstItem, const Axis* axes,
                                  int function) {
  Item item = items[firstItem + blockIdx.y];
  for (Long at = threadInGrid(); at < item.size; at += threadsInGrid()) {
    Long rest = at, x = 0, y = 0;
    for (Long axis = item.firstAxis; axis < item.lastAxis; axis++) {
      Long outer = rest / axes[axis].extent, place = rest - outer * axes[axis].extent;
      x += place * axes[axis].xStep;
      y += place * axes[axis].yStep;
      rest = outer;
    }
    x += rest * axes[item.lastAxis].xStep;
    y += rest * axes[item.lastAxis].yStep;
    item.result[at] = apply(function, __ldg(item.x + x), __ldg(item.y + y));
  }
}
