// Modules and launches. What runs is the PTX that the host loaded.
#include <stdio.h>
#include <string.h>

#include <algorithm>
#include <map>

#include "emulator.h"

namespace emulator {

struct Module;

struct Function {
  const Module* module;
  Kernel kernel;
  std::vector<size_t> parameterSizes;
  unsigned maxThreads = 1024;
};

struct Module {
  Device* device;
  std::string ptx;
  std::map<std::string, Function> functions;
};

// Returns the PTX, or what a test has planted in its place. Its first line names its source.
static std::string withAnyDefect(const char* ptx) {
  char name[64];
  if (!settings[DEFECT] || sscanf(ptx, "// %63[a-z_].cu", name) != 1) return ptx;
  std::string folder = ownFolder() + "/defects/" + std::to_string(settings[DEFECT]);
  FILE* file = fopen((folder + "/" + name + ".ptx").c_str(), "re");
  if (!file) return ptx;
  std::string planted;
  for (int next; (next = getc(file)) != EOF;) planted += next;
  fclose(file);
  return planted;
}

// Reads the declaration that starts at an offset in the module's PTX.
static Function declaredAt(const Module& module, size_t start, const char* name) {
  const std::string& ptx = module.ptx;
  std::string declaration = ptx.substr(start, ptx.find('{', start) - start);
  int line = 1 + std::count(ptx.begin(), ptx.begin() + start, '\n');
  Function function = {&module, {name, line}};
  for (size_t at = 0; (at = declaration.find(".param .", at + 1)) != std::string::npos;) {
    function.parameterSizes.push_back(atoi(&declaration[at + strlen(".param .u")]) / 8);
  }
  if (const char* bound = strstr(declaration.c_str(), ".maxntid")) {
    sscanf(bound, ".maxntid %u", &function.maxThreads);
  }
  return function;
}

}  // namespace emulator

using namespace emulator;

API cuModuleLoadData(Module** module, const char* image) {
  IN_HEALTHY_CONTEXT;
  std::string ptx = withAnyDefect(image);
  int major, minor, target;
  const char* header = strstr(ptx.c_str(), "\n.version ");
  if (!header || sscanf(header, " .version %d.%d .target sm_%d", &major, &minor, &target) != 3 ||
      target > card().capability) {
    return INVALID_PTX;
  }
  // PTX 8.0 came with CUDA 12.0.
  if ((major + 4) * 1000 + minor * 10 > settings[DRIVER_VERSION]) return UNSUPPORTED_PTX_VERSION;
  *module = new Module{current, ptx};
  return SUCCESS;
}

API cuModuleLoadDataEx(Module** module, const char* image, unsigned, void*, void**) {
  return cuModuleLoadData(module, image);
}

API cuModuleUnload(Module* module) {
  IN_CONTEXT;
  delete module;
  return current->fault;
}

API cuModuleGetFunction(Function** function, Module* module, const char* name) {
  IN_HEALTHY_CONTEXT;
  size_t start = module->ptx.find(std::string(".entry ") + name + "(");
  if (start == std::string::npos) return NOT_FOUND;
  Function declared = declaredAt(*module, start, name);
  // A size of zero is a struct passed by value, which the host cannot pack.
  if (std::count(declared.parameterSizes.begin(), declared.parameterSizes.end(), 0)) {
    return INVALID_PTX;
  }
  *function = &module->functions.try_emplace(name, declared).first->second;
  return SUCCESS;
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

  std::string buffer((const char*)extra[1], *(size_t*)extra[3]);
  std::vector<size_t> offsets;
  size_t end = 0;
  for (size_t size : function->parameterSizes) {
    offsets.push_back((end + size - 1) / size * size);
    end = offsets.back() + size;
    if (end > buffer.size()) return INVALID_VALUE;
    if (size == sizeof(void*) && onAnotherDevice(*(void**)&buffer[offsets.back()])) {
      return ILLEGAL_ADDRESS;
    }
  }
  if (end != buffer.size()) return INVALID_VALUE;
  if (comesDue(REFUSE_LAUNCH)) return LAUNCH_OUT_OF_RESOURCES;

  Kernel& kernel = function->kernel;
  bool runs = !settings[KERNELS_OFF];
  if (runs && !kernel.compiled) kernel.compiled = translated(function->module->ptx, kernel.name);
  if (runs && !kernel.compiled) return INVALID_PTX;
  count("launches");
  count("launches." + kernel.name);
  return enqueue(stream, [=]() mutable {
    if (!runs) return;
    std::vector<void*> arguments;
    for (size_t offset : offsets) arguments.push_back(&buffer[offset]);
    current->fault = comesDue(LOSE_DEVICE)
                         ? UNKNOWN
                         : runGrid(kernel, {gridX, gridY, 1}, threads, arguments.data());
  });
}
