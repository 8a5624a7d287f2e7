// What the stand-in driver and a translated kernel know of each other.
//
// A `line` counts from the kernel's .entry in the PTX. `executed` is the number of instructions
// that the calling thread has run so far.
#pragma once

#define EXPORTED __attribute__((visibility("default")))

struct Dimensions {
  unsigned x, y, z;
};

EXPORTED extern Dimensions threadIdx, blockIdx, blockDim, gridDim;

namespace emulator {

// Each kernel's library exports one of these, named `emulatedKernel`.
struct CompiledKernel {
  long (*runThread)(void** arguments);  // returns the instructions that it ran
  char* sharedMemory;
  unsigned sharedBytes;
};

// Waits for the block.
EXPORTED void meetBlock(int line, long executed);

// Waits for the lanes in `mask`, and returns the value that each lane of the warp brought.
EXPORTED const unsigned* meetWarp(unsigned mask, unsigned value, int line, long executed);

enum Fault { MISALIGNED, OUTSIDE_SHARED_ARRAY, TRAP };

// Ends the launch.
[[noreturn]] EXPORTED __attribute__((cold)) void fault(Fault cause, int line);

}  // namespace emulator
