// What a test can vary, and the faults that it can inject. Each setting starts from the environment
// variable VENTRAL_EMULATOR_<NAME>; tests in a JVM change it later through Emulator.java.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "emulator.h"

namespace emulator {

// Emulator.java lists these in the same order. The first is small, since its memory is the host's.
static constexpr Card CARDS[] = {
    {"default", 4, 16, 90},  {"gtx1080", 8, 20, 61}, {"t4", 15, 40, 75},
    {"rtx3060", 12, 28, 86}, {"h100", 80, 132, 90},
};

static long fromEnvironment(const char* name, long otherwise) {
  const char* value = getenv(name);
  return value ? atol(value) : otherwise;
}

static long cardFromEnvironment() {
  const char* name = getenv("VENTRAL_EMULATOR_CARD") ?: CARDS[0].name;
  for (const Card& card : CARDS) {
    if (strcmp(card.name, name) == 0) return &card - CARDS;
  }
  fprintf(stderr, "emulator: VENTRAL_EMULATOR_CARD is '%s'; choose one of", name);
  for (const Card& card : CARDS) fprintf(stderr, " %s", card.name);
  fprintf(stderr, "\n");
  _Exit(2);
}

#define SETTING(name, otherwise) fromEnvironment("VENTRAL_EMULATOR_" #name, otherwise)

long settings[SETTING_COUNT] = {
    SETTING(REVERSE_ORDER, 0),       // 1 runs lanes, warps and blocks from last to first
    SETTING(GUARD_BEFORE, 0),        // 1 guards the start of each allocation instead of its end
    SETTING(DEVICES, 1),             //
    SETTING(MEMORY_KIB, 0),          // of each device; 0 for the card's own
    SETTING(DRIVER_VERSION, 13000),  // 1000 times the major CUDA version plus 10 times the minor
    SETTING(REFUSE_LAUNCH, 0),       // n refuses the nth launch from now
    SETTING(LOSE_DEVICE, 0),         // n loses the device during the nth kernel from now
    cardFromEnvironment(),           //
    SETTING(KERNELS_OFF, 0),         // 1 checks and counts work, but does none
    SETTING(NOISE_PERCENT, 0),       // with the kernels off, the downloaded words that are not zero
    SETTING(BROKEN_CUBLAS, 0),       // 12 or 13 keeps that cuBLAS from starting, and 1 both
    SETTING(REFUSE_ALLOCATION, 0),   // n refuses the nth allocation from now
    SETTING(DEFECT, 0),              // n prefers the PTX in the folder defects/n
};

bool comesDue(Setting countdown) { return settings[countdown] > 0 && --settings[countdown] == 0; }

const Card& card() { return CARDS[settings[CARD]]; }

long deviceBytes() { return settings[MEMORY_KIB] ? settings[MEMORY_KIB] << 10 : card().gib << 30; }

}  // namespace emulator
