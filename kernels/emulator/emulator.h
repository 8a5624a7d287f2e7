// The parts of the stand-in driver. One lock guards them all, so one kernel runs at a time.
#pragma once
#include <deque>
#include <functional>
#include <mutex>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "counts.h"
#include "kernel.h"

namespace emulator {

// The driver API's own numbers.
enum Status {
  SUCCESS = 0,
  INVALID_VALUE = 1,
  OUT_OF_MEMORY = 2,
  NO_DEVICE = 100,
  INVALID_DEVICE = 101,
  INVALID_CONTEXT = 201,
  INVALID_PTX = 218,
  UNSUPPORTED_PTX_VERSION = 222,
  INVALID_HANDLE = 400,
  NOT_FOUND = 500,
  ILLEGAL_ADDRESS = 700,
  LAUNCH_OUT_OF_RESOURCES = 701,
  ILLEGAL_INSTRUCTION = 715,
  MISALIGNED_ADDRESS = 716,
  LAUNCH_FAILED = 719,
  UNKNOWN = 999,
};

// settings.cpp. Emulator.java lists these in the same order.
enum Setting {
  REVERSE_ORDER,
  GUARD_BEFORE,
  DEVICES,
  MEMORY_KIB,
  DRIVER_VERSION,
  REFUSE_LAUNCH,
  LOSE_DEVICE,
  CARD,
  KERNELS_OFF,
  NOISE_PERCENT,
  BROKEN_CUBLAS,
  REFUSE_ALLOCATION,
  DEFECT,
  SETTING_COUNT
};
EXPORTED extern long settings[SETTING_COUNT];

// Counts a setting down, and returns whether it has just reached zero.
bool comesDue(Setting countdown);

// What every device poses as.
struct Card {
  const char* name;
  long gib;
  int multiprocessors;
  int capability;  // 10 times the major plus the minor
};

EXPORTED const Card& card();
long deviceBytes();

constexpr size_t PAGE = 4096;

// driver.cpp
struct Stream;

// A device and its primary context.
struct Device {
  int users = 0;
  Status fault = SUCCESS;  // as on a GPU it stays, until the last user releases the context
  size_t allocated = 0;
  std::set<Stream*> streams;
};

constexpr int MAX_DEVICES = 8;
extern Device devices[MAX_DEVICES];
extern thread_local Device* current;
extern std::recursive_mutex lock;

#define API extern "C" EXPORTED int

// Starts a call that needs a current context, whatever its state.
#define IN_CONTEXT                                  \
  std::lock_guard<std::recursive_mutex> held(lock); \
  if (!current || !current->users) return INVALID_CONTEXT

// Starts a call that needs a context with no fault.
#define IN_HEALTHY_CONTEXT \
  IN_CONTEXT;              \
  if (current->fault) return current->fault

// streams.cpp. Work is put off until something waits for it, as late as CUDA allows. So a host that
// reads too early, or reuses a buffer too early, sees wrong values here too.
struct Stream {
  Device* device;
  std::deque<std::function<void()>> pending;
  unsigned long finished = 0;
  const void* trialResult = nullptr;  // set while the last work is a trial product
};

// The engine tries cuBLAS on a tiny product before it trusts it. So even with the kernels off,
// copies and products of up to this many words are done, and such a product can be downloaded.
constexpr size_t TRIAL_WORDS = 64;

EXPORTED Status enqueue(Stream* stream, std::function<void()> work);
Status waitForAll(Device& device);

// memory.cpp
EXPORTED bool onCurrentDevice(const void* address, size_t size);
bool onAnotherDevice(const void* address);

// translated.cpp
std::string ownFolder();

// Returns null, having said why, if the kernel cannot be compiled.
const CompiledKernel* translated(const std::string& ptx, const std::string& name);

// fibers.cpp
struct Kernel {
  std::string name;
  int line;  // of its .entry in the PTX
  const CompiledKernel* compiled = nullptr;
};

Status runGrid(const Kernel& kernel, Dimensions grid, unsigned threads, void** arguments);

}  // namespace emulator
