// The part of CUDA C++ that our kernels use, for g++. Threads are fibers that take turns, so an
// atomic operation is a plain one.
#pragma once
#include <math.h>
#include <string.h>

#include <utility>

#include "kernel.h"

#define __global__
#define __device__
#define __launch_bounds__(...)
// One section holds all of a module's shared memory, so that it can be spoilt between blocks.
#define __shared__ static __attribute__((section("shared_memory")))

struct alignas(16) float4 {
  float x, y, z, w;
};

inline float4 make_float4(float x, float y, float z, float w) { return {x, y, z, w}; }
inline int min(int x, int y) { return x < y ? x : y; }
inline int max(int x, int y) { return x > y ? x : y; }
inline float rsqrtf(float x) { return 1 / sqrtf(x); }
inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline int __ffs(unsigned bits) { return __builtin_ffs(bits); }
inline float __int_as_float(int bits) { return __builtin_bit_cast(float, bits); }
inline int __float_as_int(float value) { return __builtin_bit_cast(int, value); }

template <class T>
T __ldg(const T* address) {
  return *address;
}

template <class T>
T atomicAdd(T* address, T value) {
  return std::exchange(*address, *address + value);
}
float atomicAdd(float*, float) = delete;  // its result would depend on scheduling
double atomicAdd(double*, double) = delete;

template <class T>
T atomicMax(T* address, T value) {
  return std::exchange(*address, value > *address ? value : *address);
}

template <class T>
T atomicMin(T* address, T value) {
  return std::exchange(*address, value < *address ? value : *address);
}

namespace emulator {

template <class T>
T load(const void* bytes) {
  T value;
  memcpy(&value, bytes, sizeof value);
  return value;
}

template <class T>
T shuffle(unsigned mask, T value, unsigned lane, int line) {
  uint64_t bits = 0;
  memcpy(&bits, &value, sizeof value);
  return load<T>(meetWarp(mask, bits, line) + lane % 32);
}

template <auto function>
struct Launcher;

template <class... Parameters, void (*function)(Parameters...)>
struct Launcher<function> {
  static constexpr size_t sizes[] = {sizeof(Parameters)...};

  template <size_t... index>
  static void spread(void** arguments, std::index_sequence<index...>) {
    function(load<Parameters>(arguments[index])...);
  }

  static void call(void** arguments) {
    spread(arguments, std::index_sequence_for<Parameters...>{});
  }

  static constexpr Kernel named(const char* name) {
    return {name, sizes, sizeof...(Parameters), call};
  }
};

}  // namespace emulator

#define __syncthreads() emulator::meetBlock(__LINE__)
#define __syncwarp() emulator::meetWarp(~0u, 0, __LINE__)
#define __shfl_sync(mask, value, lane) emulator::shuffle(mask, value, lane, __LINE__)
#define __shfl_xor_sync(mask, value, bits) __shfl_sync(mask, value, threadIdx.x ^ (bits))

inline unsigned __ballot_sync(unsigned mask, bool vote, int line = __builtin_LINE()) {
  const uint64_t* votes = emulator::meetWarp(mask, vote, line);
  unsigned ballot = 0;
  for (int lane = 0; lane < 32; lane++) ballot |= votes[lane] << lane;
  return ballot;
}

// The linker defines these if the module has any shared memory.
extern "C" __attribute__((weak, visibility("hidden"))) char __start_shared_memory[],
    __stop_shared_memory[];

#define KERNEL(function) emulator::Launcher<function>::named(#function),
#define MODULE(...)                                                     \
  static const emulator::Kernel moduleKernels[] = {__VA_ARGS__};        \
  extern "C" EXPORTED const emulator::CompiledModule emulatorModule = { \
      moduleKernels, sizeof moduleKernels / sizeof *moduleKernels,      \
      __start_shared_memory, __stop_shared_memory};
