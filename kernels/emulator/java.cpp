// The native methods of Emulator.java. They take only numbers, so no JDK header is needed.
#include "emulator.h"

using namespace emulator;

#define NATIVE(name, ...) \
  extern "C" EXPORTED long Java_dev_ventral_internal_cuda_Emulator_##name(void*, void*, __VA_ARGS__)

NATIVE(exchange, int setting, long value) {
  std::lock_guard<std::recursive_mutex> held(lock);
  return std::exchange(settings[setting], value);
}

NATIVE(allocatedBytes, int device) {
  std::lock_guard<std::recursive_mutex> held(lock);
  return devices[device].allocated;
}

// Returns a character of the counts' text, or 0 at its end. Asking for the first takes a snapshot.
NATIVE(countsCharacter, int index) {
  static thread_local std::string snapshot;
  if (index == 0) snapshot = countsAsText();
  return snapshot[index];
}
