// The stand-in libcuda.so.1: devices and contexts. It exports only what the engine calls.
#include <stdio.h>

#include "emulator.h"

namespace emulator {
Device devices[MAX_DEVICES];
thread_local Device* current;
std::recursive_mutex lock;
}  // namespace emulator

using namespace emulator;

static bool exists(int device) {
  return device >= 0 && device < settings[DEVICES] && device < MAX_DEVICES;
}

API cuInit(unsigned) { return exists(0) ? SUCCESS : NO_DEVICE; }

API cuDriverGetVersion(int* version) {
  *version = settings[DRIVER_VERSION];
  return SUCCESS;
}

API cuDeviceGetCount(int* count) {
  *count = settings[DEVICES];
  return SUCCESS;
}

API cuDeviceGet(int* device, int index) {
  *device = index;
  return exists(index) ? SUCCESS : INVALID_DEVICE;
}

// The engine knows an emulated run by this name.
API cuDeviceGetName(char* name, int size, int) {
  snprintf(name, size, "Ventral emulator");
  return SUCCESS;
}

API cuDeviceTotalMem_v2(size_t* bytes, int) {
  *bytes = deviceBytes();
  return SUCCESS;
}

API cuDeviceGetAttribute(int* value, int attribute, int) {
  constexpr int MULTIPROCESSORS = 16, CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76;
  switch (attribute) {
    case MULTIPROCESSORS: *value = card().multiprocessors; return SUCCESS;
    case CAPABILITY_MAJOR: *value = card().capability / 10; return SUCCESS;
    case CAPABILITY_MINOR: *value = card().capability % 10; return SUCCESS;
    default: return INVALID_VALUE;
  }
}

API cuDevicePrimaryCtxRetain(Device** context, int device) {
  std::lock_guard<std::recursive_mutex> held(lock);
  if (!exists(device)) return INVALID_DEVICE;
  *context = devices + device;
  devices[device].users++;
  return SUCCESS;
}

API cuDevicePrimaryCtxRelease_v2(int device) {
  std::lock_guard<std::recursive_mutex> held(lock);
  if (device < 0 || device >= MAX_DEVICES || !devices[device].users) return INVALID_CONTEXT;
  if (--devices[device].users == 0) devices[device].fault = SUCCESS;
  publishCounts();
  return SUCCESS;
}

API cuCtxSetCurrent(Device* context) {
  current = context;
  return SUCCESS;
}

API cuCtxSynchronize() {
  IN_CONTEXT;
  return waitForAll(*current);
}
