// Modules and launches. The PTX is not run: its first line names its source, which g++ has
// compiled to modules/NAME.so beside this library.
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <map>
#include <string>
#include <vector>

#include "emulator.h"

namespace emulator {

struct Module;

struct Function {
  const Module* module;
  const Kernel* kernel;
  unsigned maxThreads;
};

struct Module {
  Device* device;
  std::string ptx;
  const CompiledModule* compiled;
  std::map<std::string, Function> functions;
};

static std::string libraryOf(const std::string& name) {
  Dl_info self;
  dladdr((void*)libraryOf, &self);
  std::string folder(self.dli_fname, strrchr(self.dli_fname, '/'));
  std::string defect = folder + "/defects/" + std::to_string(settings[DEFECT]) + "/" + name + ".so";
  return access(defect.c_str(), R_OK) == 0 ? defect : folder + "/modules/" + name + ".so";
}

// Returns whether the PTX declares parameters of the sizes that g++ compiled.
static bool parametersAgree(const std::string& declaration, const Kernel& kernel) {
  std::vector<size_t> sizes;
  for (size_t at = 0; (at = declaration.find(".param .", at + 1)) != std::string::npos;) {
    sizes.push_back(std::stoi(declaration.substr(at + strlen(".param .u"))) / 8);
  }
  return sizes == std::vector(kernel.parameterSizes, kernel.parameterSizes + kernel.parameterCount);
}

}  // namespace emulator

using namespace emulator;

API cuModuleLoadData(Module** module, const char* ptx) {
  IN_HEALTHY_CONTEXT;
  char name[64];
  int major, minor;
  const char* version = strstr(ptx, "\n.version ");
  if (sscanf(ptx, "// %63[a-z_].cu", name) != 1 || !version ||
      sscanf(version, "\n.version %d.%d", &major, &minor) != 2) {
    return INVALID_PTX;
  }
  // PTX 8.0 came with CUDA 12.0.
  if ((major + 4) * 1000 + minor * 10 > settings[DRIVER_VERSION]) return UNSUPPORTED_PTX_VERSION;
  void* library = dlopen(libraryOf(name).c_str(), RTLD_NOW);
  if (!library) {
    fprintf(stderr, "emulator: %s\n", dlerror());
    return INVALID_PTX;
  }
  *module = new Module{current, ptx, (const CompiledModule*)dlsym(library, "emulatorModule")};
  return SUCCESS;
}

API cuModuleLoadDataEx(Module** module, const char* ptx, unsigned, void*, void**) {
  return cuModuleLoadData(module, ptx);
}

API cuModuleUnload(Module* module) {
  IN_CONTEXT;
  delete module;
  return current->fault;
}

API cuModuleGetFunction(Function** function, Module* module, const char* name) {
  IN_HEALTHY_CONTEXT;
  size_t start = module->ptx.find(std::string(".entry ") + name + "(");
  for (size_t i = 0; i < module->compiled->kernelCount && start != std::string::npos; i++) {
    const Kernel& kernel = module->compiled->kernels[i];
    if (strcmp(kernel.name, name)) continue;
    std::string declaration = module->ptx.substr(start, module->ptx.find('{', start) - start);
    if (!parametersAgree(declaration, kernel)) return INVALID_PTX;
    unsigned maxThreads = 1024;
    if (const char* bound = strstr(declaration.c_str(), ".maxntid")) {
      sscanf(bound, ".maxntid %u", &maxThreads);
    }
    *function = &(module->functions[name] = {module, &kernel, maxThreads});
    return SUCCESS;
  }
  return NOT_FOUND;
}

// Takes arguments only as one packed buffer, because that form carries their size.
API cuLaunchKernel(Function* function, unsigned gridX, unsigned gridY, unsigned gridZ,
                   unsigned threads, unsigned blockY, unsigned blockZ, unsigned dynamicShared,
                   Stream* stream, void** parameters, void** extra) {
  IN_HEALTHY_CONTEXT;
  if (function->module->device != current) return INVALID_HANDLE;
  bool gridFits = gridX > 0 && gridX < 1u << 31 && gridY > 0 && gridY <= 65535 && gridZ == 1;
  bool blockFits = threads > 0 && threads % 32 == 0 && threads <= function->maxThreads &&
                   blockY == 1 && blockZ == 1 && dynamicShared == 0;
  bool packed = !parameters && extra && extra[0] == (void*)1 && extra[2] == (void*)2 && !extra[4];
  if (!gridFits || !blockFits || !packed) return INVALID_VALUE;

  const Kernel* kernel = function->kernel;
  std::string buffer((const char*)extra[1], *(size_t*)extra[3]);
  std::vector<size_t> offsets;
  size_t end = 0;
  for (size_t i = 0; i < kernel->parameterCount; i++) {
    size_t size = kernel->parameterSizes[i];
    offsets.push_back((end + size - 1) / size * size);
    end = offsets.back() + size;
    if (end > buffer.size()) return INVALID_VALUE;
    if (size == sizeof(void*) && onAnotherDevice(*(void**)&buffer[offsets.back()])) {
      return ILLEGAL_ADDRESS;
    }
  }
  if (end != buffer.size()) return INVALID_VALUE;
  if (comesDue(REFUSE_LAUNCH)) return LAUNCH_OUT_OF_RESOURCES;
  count("launches");
  count(std::string("launches.") + kernel->name);

  const CompiledModule* module = function->module->compiled;
  return enqueue(stream, [=]() mutable {
    if (settings[KERNELS_OFF]) return;
    std::vector<void*> arguments;
    for (size_t offset : offsets) arguments.push_back(&buffer[offset]);
    current->fault = comesDue(LOSE_DEVICE)
                         ? UNKNOWN
                         : runGrid(*module, *kernel, {gridX, gridY, 1}, threads, arguments.data());
  });
}
