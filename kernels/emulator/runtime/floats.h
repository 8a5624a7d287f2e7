// Floating-point instructions whose results are exactly defined, and their modifiers.
#pragma once
#include "types.h"

INLINE f32 magnitude(f32 x) { return __builtin_fabsf(x); }
INLINE f64 magnitude(f64 x) { return __builtin_fabs(x); }
INLINE f32 squareRoot(f32 x) { return __builtin_sqrtf(x); }
INLINE f64 squareRoot(f64 x) { return __builtin_sqrt(x); }
INLINE f32 fused(f32 x, f32 y, f32 z) { return __builtin_fmaf(x, y, z); }
INLINE f64 fused(f64 x, f64 y, f64 z) { return __builtin_fma(x, y, z); }

// The modifier .ftz, which makes a subnormal zero and leaves integers alone.
template <class T>
INLINE T flushed(T x) {
  return x;
}

INLINE f32 flushed(f32 x) { return magnitude(x) < __FLT_MIN__ ? x * 0 : x; }
INLINE f64 flushed(f64 x) { return magnitude(x) < __DBL_MIN__ ? x * 0 : x; }

// The modifier .sat, which also makes a NaN zero.
template <class T>
INLINE T saturated(T x) {
  return x > 1 ? 1 : x > 0 ? x : 0;
}

// Converts a whole number to the nearest value that an integer type has. A NaN becomes zero.
template <class T>
INLINE T clampedTo(f64 x) {
  constexpr T LARGEST = ~0ul >> (64 - WIDTH<T> + IS_SIGNED<T>), SMALLEST = ~LARGEST;
  return x != x ? 0 : x >= (f64)LARGEST ? LARGEST : x <= (f64)SMALLEST ? SMALLEST : (T)x;
}

// As in the rounding field of x86's MXCSR register.
enum Direction { DOWNWARDS = 1 << 13, UPWARDS = 2 << 13, TOWARDS_ZERO = 3 << 13 };

// Makes the processor round in one direction for as long as it lives.
struct Rounding {
  u32 usual = __builtin_ia32_stmxcsr();

  explicit Rounding(Direction direction) { __builtin_ia32_ldmxcsr(usual | direction); }
  ~Rounding() { __builtin_ia32_ldmxcsr(usual); }
};

// Keeps g++ from moving the arithmetic on a value out of the life of a Rounding.
template <class T>
INLINE T pinned(T x) {
  asm volatile("" : "+m"(x));
  return x;
}
