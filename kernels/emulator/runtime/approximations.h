// Approximate instructions. Each gets the largest error that NVIDIA documents for it, upwards or
// downwards by a hash of the result, so a kernel that relies on more accuracy fails here too.
#pragma once
#include "floats.h"

constexpr f64 LOG2_ERROR = 0x1p-22;    // from 0.5 to 2
constexpr f64 SINE_ERROR = 3.5e-7;     // 2 to the -21.41, from -pi to pi
constexpr f64 COSINE_ERROR = 4.1e-7;   // 2 to the -21.19, likewise

INLINE int errorSign(f32 result) { return bitCast<u32>(result) * 2654435761u >> 31 ? 1 : -1; }

// Zeros, infinities and powers of two stay exact, as in 1 / 1 and 2 to the 0.
INLINE f32 offByUlps(f32 exact, int ulps) {
  u32 bits = bitCast<u32>(exact);
  if ((bits & 0x7fffff) == 0 || !__builtin_isnormal(exact)) return exact;
  f32 off = bitCast<f32>(bits + errorSign(exact) * ulps);
  return __builtin_isfinite(off) ? off : exact;
}

// Half an ulp of 1 is kept back for the rounding to float32.
INLINE f32 offBy(f64 exact, f64 error) {
  return exact == 0 ? exact : exact + errorSign(exact) * (error - 0x1p-25);
}

INLINE f32 approximateReciprocal(f32 x) { return offByUlps(1 / x, 1); }
INLINE f32 approximateInverseRoot(f32 x) { return offByUlps(1 / squareRoot((f64)x), 2); }

// A first guess for Newton's method: the low 32 bits are zero.
INLINE f64 approximateReciprocal(f64 x) { return bitCast<f64>(bitCast<u64>(1 / x) >> 32 << 32); }

// A card refines this one in software, to within an ulp, as these two roundings are.
INLINE f64 approximateInverseRoot(f64 x) { return 1 / squareRoot(x); }

// It multiplies by a reciprocal, which is zero where that would be subnormal.
INLINE f32 approximateQuotient(f32 x, f32 y) {
  return magnitude(y) > 0x1p126f ? x * (0 / y) : offByUlps(x / y, 2);
}

INLINE f32 approximateLog2(f32 x) {
  f64 exact = __builtin_log2(x);
  return x >= 0.5f && x <= 2 ? offBy(exact, LOG2_ERROR) : offByUlps(exact, 2);
}
