#include "counts.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include <map>

#include "emulator.h"

namespace emulator {
namespace {

// Never destroyed, since other threads may still count while the process exits.
auto& counts = *new std::map<std::string, long>;

long threadNanos() {
  timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

// Between waits the file can lag, as it would after the last frees.
__attribute__((destructor)) void publishAtExit() { publishCounts(); }

}  // namespace

void count(const std::string& name, long amount) {
  std::lock_guard<std::recursive_mutex> held(lock);
  counts[name] += amount;
}

std::string countsAsText() {
  std::lock_guard<std::recursive_mutex> held(lock);
  std::string text;
  for (auto& [name, value] : counts) text += name + "=" + std::to_string(value) + "\n";
  return text;
}

// Counts only grow, so each text covers the one before.
void publishCounts() {
  static const char* path = getenv("VENTRAL_EMULATOR_COUNTS");
  if (!path) return;
  static int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  std::lock_guard<std::recursive_mutex> held(lock);
  std::string text = countsAsText();
  if (file < 0 || pwrite(file, text.data(), text.size(), 0) < 0) {
    fprintf(stderr, "emulator: cannot write the counts to %s\n", path);
    path = nullptr;
  }
}

DeviceTime::DeviceTime() : start(threadNanos()) {}

DeviceTime::~DeviceTime() { count("emulatorNanos", threadNanos() - start); }

}  // namespace emulator
