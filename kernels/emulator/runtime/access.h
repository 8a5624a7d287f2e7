// Checks each load and store. The translator defines SHARED_SIZES, the bytes of each shared array.
#pragma once
#include "../kernel.h"
#include "types.h"

// On a card the shared arrays lie side by side. Here each has a slot of addresses far from the next,
// so that an overrun cannot land in a neighbour. Slot 0 and the last are empty.
constexpr u32 SLOT_BITS = 24;
constexpr u32 SLOT_SIZES[] = {0, SHARED_SIZES 0};
constexpr u32 SLOTS = sizeof SLOT_SIZES / sizeof *SLOT_SIZES;

// Where shared memory appears among generic addresses. No address of the host's is this high.
constexpr u64 SHARED_WINDOW = 1ul << 62;

// Where each slot's bytes start in `sharedMemory`.
constexpr struct Layout {
  u32 starts[SLOTS] = {};

  constexpr Layout() {
    for (u32 slot = 1; slot < SLOTS; slot++) {
      starts[slot] = starts[slot - 1] + (SLOT_SIZES[slot - 1] + 15) / 16 * 16;
    }
  }
} LAYOUT;

constexpr u32 SHARED_BYTES = LAYOUT.starts[SLOTS - 1];
alignas(16) static char sharedMemory[SHARED_BYTES + 1];

INLINE constexpr u32 sharedAddress(u32 array) { return (array + 1) << SLOT_BITS; }

// An address outside every allocation meets an unmapped page.
INLINE void* inGlobal(u64 address, u32 size, int line) {
  if (address % size) emulator::fault(emulator::MISALIGNED, line);
  return (void*)address;
}

INLINE void* inShared(u32 address, u32 size, int line) {
  u32 slot = address >> SLOT_BITS, offset = address % (1 << SLOT_BITS);
  if (slot >= SLOTS || offset + size > SLOT_SIZES[slot]) {
    emulator::fault(emulator::OUTSIDE_SHARED_ARRAY, line);
  }
  return inGlobal((u64)sharedMemory + LAYOUT.starts[slot] + offset, size, line);
}

INLINE void* inAnySpace(u64 address, u32 size, int line) {
  bool isShared = SHARED_BYTES > 0 && (address - SHARED_WINDOW) >> 32 == 0;
  return isShared ? inShared(address, size, line) : inGlobal(address, size, line);
}
