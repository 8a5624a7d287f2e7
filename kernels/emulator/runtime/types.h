// PTX's types under their own names. The runtime includes no standard header, since g++ would spend
// longer on that than on most kernels.
#pragma once

using pred = bool;
using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long;
using s8 = signed char;
using s16 = short;
using s32 = int;
using s64 = long;
using b8 = u8;
using b16 = u16;
using b32 = u32;
using b64 = u64;
using f32 = float;
using f64 = double;

#define INLINE static inline __attribute__((always_inline))

template <class T>
constexpr u32 WIDTH = 8 * sizeof(T);

template <class T>
constexpr bool IS_SIGNED = (T)-1 < 0;

template <class To, class From>
INLINE constexpr To bitCast(From value) {
  return __builtin_bit_cast(To, value);
}
