// Has the translator compile a kernel of some PTX, the first time that any process launches it.
// The folder `kernels`, beside this library, keeps each module's text and a link for each kernel.
#include <dlfcn.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "emulator.h"

namespace emulator {

static bool isReadable(const std::string& path) { return access(path.c_str(), R_OK) == 0; }

static bool writeAtomically(const std::string& path, const std::string& text) {
  std::string partial = path + "." + std::to_string(getpid());
  FILE* file = fopen(partial.c_str(), "we");
  if (!file) return false;
  bool written = fputs(text.c_str(), file) >= 0;
  return fclose(file) == 0 && written && rename(partial.c_str(), path.c_str()) == 0;
}

// Returns whether the translator could be started. It reports its own failures.
static bool translate(const std::string& module, const std::string& name, const std::string& link) {
  std::string translator = ownFolder() + "/translator";
  const char* command[] = {"python3",    translator.c_str(), module.c_str(),
                           name.c_str(), link.c_str(),       nullptr};
  pid_t child;
  errno = posix_spawnp(&child, command[0], nullptr, nullptr, (char**)command, environ);
  if (errno) return false;
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;
  return true;
}

std::string ownFolder() {
  Dl_info self;
  dladdr((void*)ownFolder, &self);
  return {self.dli_fname, strrchr(self.dli_fname, '/')};
}

const CompiledKernel* translated(const std::string& ptx, const std::string& name) {
  DeviceTime timed;
  std::string stem = ownFolder() + "/kernels/" + std::to_string(std::hash<std::string>{}(ptx));
  std::string module = stem + ".ptx", link = stem + "-" + name + ".so";
  if (!isReadable(link) && !(writeAtomically(module, ptx) && translate(module, name, link))) {
    fprintf(stderr, "emulator: cannot run python3 on %s: %s\n", module.c_str(), strerror(errno));
  }
  if (!isReadable(link)) return nullptr;
  void* library = dlopen(link.c_str(), RTLD_NOW);
  if (!library) {
    fprintf(stderr, "emulator: %s\n", dlerror());
    return nullptr;
  }
  return (const CompiledKernel*)dlsym(library, "emulatedKernel");
}

}  // namespace emulator
