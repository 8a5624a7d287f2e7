// What the stand-in driver and a module of kernels compiled by g++ know of each other.
#pragma once
#include <stddef.h>
#include <stdint.h>

#define EXPORTED __attribute__((visibility("default")))

struct Dimensions {
  unsigned x, y, z;
};

EXPORTED extern Dimensions threadIdx, blockIdx, blockDim, gridDim;

namespace emulator {

struct Kernel {
  const char* name;
  const size_t* parameterSizes;
  size_t parameterCount;
  void (*call)(void** arguments);
};

// Each module exports one of these, named `emulatorModule`.
struct CompiledModule {
  const Kernel* kernels;
  size_t kernelCount;
  char *sharedBegin, *sharedEnd;
};

// Waits for the block. `line` tells one barrier from another.
EXPORTED void meetBlock(int line);

// Waits for the lanes in `mask`, and returns the value that each lane of the warp brought.
EXPORTED const uint64_t* meetWarp(unsigned mask, uint64_t value, int line);

}  // namespace emulator
