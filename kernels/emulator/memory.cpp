// Device memory and pinned host memory.
//
// A device allocation starts as NaN, and one of its edges lies against pages that cannot be
// touched. Once freed, its addresses stay unusable for a good while.
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include <algorithm>
#include <map>

#include "emulator.h"

namespace emulator {
namespace {

constexpr size_t GUARD = 1 << 20, QUARANTINED = 1024;

struct Allocation {
  size_t size;
  Device* device;
  char* mapping;
  size_t mapped;
};

using Allocations = std::map<const char*, Allocation>;
Allocations onDevices, pinned;
std::deque<Allocation> quarantine;

const Allocation* holder(const Allocations& allocations, const void* address, size_t size) {
  auto after = allocations.upper_bound((const char*)address);
  if (after == allocations.begin()) return nullptr;
  auto& [start, allocation] = *std::prev(after);
  return (const char*)address + size <= start + allocation.size ? &allocation : nullptr;
}

struct Range {
  const void* address;
  size_t size;
  const Allocations& among;

  bool exists() const {
    const Allocation* allocation = holder(among, address, size);
    return allocation && allocation->device == current;
  }
};

char* reserve(void* address, size_t size) {
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address ? MAP_FIXED : 0);
  return (char*)mmap(address, size, PROT_NONE, flags, -1, 0);
}

size_t freeBytes() { return std::max(0L, deviceBytes() - (long)current->allocated); }

}  // namespace

bool onCurrentDevice(const void* address, size_t size) {
  std::lock_guard<std::recursive_mutex> held(lock);
  const Allocation* allocation = holder(onDevices, address, size);
  return allocation && allocation->device == current;
}

bool onAnotherDevice(const void* address) {
  const Allocation* allocation = holder(onDevices, address, 1);
  return allocation && allocation->device != current;
}

}  // namespace emulator

using namespace emulator;

API cuMemGetInfo_v2(size_t* free, size_t* total) {
  IN_HEALTHY_CONTEXT;
  *free = freeBytes();
  *total = deviceBytes();
  return SUCCESS;
}

API cuMemAlloc_v2(char** address, size_t size) {
  IN_HEALTHY_CONTEXT;
  if (size == 0) return INVALID_VALUE;
  if (size > freeBytes() || comesDue(REFUSE_ALLOCATION)) return OUT_OF_MEMORY;
  DeviceTime timed;
  size_t body = (size + PAGE - 1) / PAGE * PAGE;
  char* mapping = reserve(nullptr, body + 2 * GUARD);
  if (mapping == MAP_FAILED || mprotect(mapping + GUARD, body, PROT_READ | PROT_WRITE)) {
    return OUT_OF_MEMORY;
  }
  if (!settings[KERNELS_OFF]) memset(mapping + GUARD, 0xff, body);
  *address = mapping + GUARD + (settings[GUARD_BEFORE] ? 0 : body - size);
  onDevices[*address] = {size, current, mapping, body + 2 * GUARD};
  current->allocated += size;
  count("allocations");
  count("bytesAllocated", size);
  return SUCCESS;
}

// Does not wait for the streams, so work that still needs the memory will fault.
API cuMemFree_v2(char* address) {
  IN_CONTEXT;
  auto found = onDevices.find(address);
  if (found == onDevices.end() || found->second.device != current) return INVALID_VALUE;
  DeviceTime timed;
  count("frees");
  current->allocated -= found->second.size;
  reserve(found->second.mapping, found->second.mapped);
  quarantine.push_back(found->second);
  onDevices.erase(found);
  if (quarantine.size() > QUARANTINED) {
    munmap(quarantine.front().mapping, quarantine.front().mapped);
    quarantine.pop_front();
  }
  return current->fault;
}

API cuMemHostAlloc(char** address, size_t size, unsigned) {
  IN_HEALTHY_CONTEXT;
  *address = (char*)malloc(size);
  if (!*address) return OUT_OF_MEMORY;
  pinned[*address] = {size, current};
  count("pinnedAllocations");
  return SUCCESS;
}

API cuMemFreeHost(char* address) {
  IN_CONTEXT;
  if (!pinned.erase(address)) return INVALID_VALUE;
  free(address);
  return current->fault;
}

// Both ranges must exist now, and still when the work runs.
static int enqueueOn(Range target, Range source, Stream* stream, std::function<void()> work) {
  IN_HEALTHY_CONTEXT;
  if (!target.exists() || !source.exists()) return INVALID_VALUE;
  return enqueue(stream, [=] {
    if (target.exists() && source.exists()) {
      work();
    } else {
      current->fault = ILLEGAL_ADDRESS;
    }
  });
}

static int copy(Range target, Range source, Stream* stream) {
  return enqueueOn(target, source, stream, [=] {
    if (settings[KERNELS_OFF] && source.size > TRIAL_WORDS * sizeof(float)) return;
    memcpy((void*)target.address, source.address, source.size);
  });
}

// Stands in for a download when the kernels are off. What lies in device memory then is stale, and
// could be read as an index, so the host gets zeros: empty sparse rows, and dense zeros. Noise goes
// only into even words, which leaves the count of every Span zero.
static void inventDownload(void* target, size_t size) {
  memset(target, 0, size);
  if (settings[NOISE_PERCENT] <= 0) return;
  size_t meanGap = std::max(1L, 50 / settings[NOISE_PERCENT]);
  uint64_t random = size;
  for (size_t pair = 0; pair < size / 8; pair += 1 + (random >> 32) % (2 * meanGap - 1)) {
    random = random * 6364136223846793005 + 1442695040888963407;
    float value = ((random >> 48) + 1) / 65536.f;
    memcpy((char*)target + 8 * pair, &value, sizeof value);
  }
}

// A real driver accepts pageable host memory too, but then the copy waits; here that is an error.
API cuMemcpyHtoDAsync_v2(void* target, const void* source, size_t size, Stream* stream) {
  count("uploads");
  count("bytesUp", size);
  return copy({target, size, onDevices}, {source, size, pinned}, stream);
}

API cuMemcpyDtoHAsync_v2(void* target, const void* source, size_t size, Stream* stream) {
  count("downloads");
  count("bytesDown", size);
  Range to = {target, size, pinned}, from = {source, size, onDevices};
  if (!settings[KERNELS_OFF] || (stream && stream->trialResult == source)) {
    return copy(to, from, stream);
  }
  return enqueueOn(to, from, stream, [=] { inventDownload(target, size); });
}

API cuMemcpyDtoDAsync_v2(void* target, const void* source, size_t size, Stream* stream) {
  count("copies");
  return copy({target, size, onDevices}, {source, size, onDevices}, stream);
}

API cuMemsetD32Async(unsigned* target, unsigned word, size_t words, Stream* stream) {
  if ((size_t)target % sizeof word) return INVALID_VALUE;
  Range range = {target, words * sizeof word, onDevices};
  count("fills");
  return enqueueOn(range, range, stream, [=] {
    if (!settings[KERNELS_OFF]) std::fill_n(target, words, word);
  });
}
