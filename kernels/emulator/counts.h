// What the host has asked of the driver since the process began, over all devices.
#pragma once
#include <string>

#include "kernel.h"

namespace emulator {

// Adds to a count. docs/emulator.md lists the names.
EXPORTED void count(const std::string& name, long amount = 1);

// Returns a line "name=value" for each count, sorted by name.
std::string countsAsText();

// Rewrites the file that VENTRAL_EMULATOR_COUNTS names, if it names one.
void publishCounts();

// While one of these lives, its thread does work that a card would do. That CPU time is counted,
// so that it can be taken off the host's.
class DeviceTime {
 public:
  DeviceTime();
  ~DeviceTime();

 private:
  long start;
};

}  // namespace emulator
