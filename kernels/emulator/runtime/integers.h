// Integer and bit instructions, where PTX defines cases that C++ leaves open.
#pragma once
#include "types.h"

template <class T>
INLINE T magnitude(T x) {
  return x < 0 ? -x : x;
}

// For floats, a NaN gives way to the other operand.
template <class T>
INLINE T minimum(T x, T y) {
  return x < y || y != y ? x : y;
}

template <class T>
INLINE T maximum(T x, T y) {
  return x > y || y != y ? x : y;
}

template <class T>
INLINE T highHalf(T x, T y) {
  return (__int128)x * y >> WIDTH<T>;
}

template <class T>
INLINE T complement(T x) {
  return ~x;
}

INLINE pred complement(pred x) { return !x; }

template <class T>
INLINE T shiftLeft(T x, u32 distance) {
  return distance < WIDTH<T> ? x << distance : 0;
}

template <class T>
INLINE T shiftRight(T x, u32 distance) {
  return distance < WIDTH<T> ? x >> distance : x < 0 ? -1 : 0;
}

INLINE u64 joined(u32 low, u32 high) { return (u64)high << 32 | low; }

template <class T>
INLINE u32 leadingZeros(T x) {
  return x ? __builtin_clzl(x) - (64 - WIDTH<T>) : WIDTH<T>;
}

template <class T>
INLINE T reversed(T x) {
  u64 bits = __builtin_bswap64(x);
  bits = (bits >> 4 & 0x0f0f0f0f0f0f0f0f) | (bits & 0x0f0f0f0f0f0f0f0f) << 4;
  bits = (bits >> 2 & 0x3333333333333333) | (bits & 0x3333333333333333) << 2;
  bits = (bits >> 1 & 0x5555555555555555) | (bits & 0x5555555555555555) << 1;
  return bits >> (64 - WIDTH<T>);
}

// A signed field is extended by its top bit.
template <class T>
INLINE T extractField(T x, u32 start, u32 length) {
  length = minimum(length % 256, WIDTH<T>);
  if (length == 0) return 0;
  return (T)(shiftRight(x, start % 256) << (WIDTH<T> - length)) >> (WIDTH<T> - length);
}

template <class T>
INLINE T insertField(T field, T into, u32 start, u32 length) {
  T mask = shiftLeft<T>(shiftLeft<T>(1, length % 256) - 1, start % 256);
  return (into & ~mask) | (shiftLeft(field, start % 256) & mask);
}

// Each hex digit of `selectors` picks one of eight bytes; its top bit asks for that byte's sign.
INLINE u32 permuteBytes(u64 bytes, u32 selectors) {
  u32 result = 0;
  for (int i = 0; i < 4; i++, selectors >>= 4) {
    s8 byte = bytes >> 8 * (selectors & 7);
    result |= (u32)(u8)(selectors & 8 ? byte >> 7 : byte) << 8 * i;
  }
  return result;
}
