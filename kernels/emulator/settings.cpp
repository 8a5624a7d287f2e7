// What a test can vary, and the faults that it can inject. Each setting starts from the environment
// variable VENTRAL_EMULATOR_<NAME>; tests in a JVM change it later through Emulator.java.
#include <stdlib.h>

#include "emulator.h"

namespace emulator {

static long fromEnvironment(const char* name, long otherwise) {
  const char* value = getenv(name);
  return value ? atol(value) : otherwise;
}

#define SETTING(name, otherwise) fromEnvironment("VENTRAL_EMULATOR_" #name, otherwise)

long settings[SETTING_COUNT] = {
    SETTING(REVERSE_ORDER, 0),       // 1 runs lanes, warps and blocks from last to first
    SETTING(GUARD_BEFORE, 0),        // 1 guards the start of each allocation instead of its end
    SETTING(DEVICES, 1),             //
    SETTING(MEMORY_KIB, 4L << 20),   // of each device
    SETTING(DRIVER_VERSION, 13000),  // 1000 times the major CUDA version plus 10 times the minor
    SETTING(REFUSE_LAUNCH, 0),       // n refuses the nth launch from now
    SETTING(LOSE_DEVICE, 0),         // n loses the device during the nth kernel from now
    SETTING(DEFECT, 0),              // n prefers the modules in the folder defects/n
};

bool comesDue(Setting countdown) { return settings[countdown] > 0 && --settings[countdown] == 0; }

}  // namespace emulator

using namespace emulator;

extern "C" EXPORTED long Java_dev_ventral_internal_cuda_Emulator_exchange(void*, void*, int setting,
                                                                         long value) {
  std::lock_guard<std::recursive_mutex> held(lock);
  return std::exchange(settings[setting], value);
}

extern "C" EXPORTED long Java_dev_ventral_internal_cuda_Emulator_allocatedBytes(void*, void*,
                                                                               int device) {
  std::lock_guard<std::recursive_mutex> held(lock);
  return devices[device].allocated;
}
