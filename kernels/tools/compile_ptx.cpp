// compile_ptx SOURCE OPTION...: prints the PTX that NVRTC makes of a CUDA source file.
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>

// NVRTC's run-time package has no header.
extern "C" {
int nvrtcCreateProgram(void** program, const char* source, const char* name, int headerCount,
                       const char* const* headers, const char* const* headerNames);
int nvrtcCompileProgram(void* program, int optionCount, const char* const* options);
int nvrtcGetProgramLogSize(void* program, size_t* size);
int nvrtcGetProgramLog(void* program, char* log);
int nvrtcGetPTXSize(void* program, size_t* size);
int nvrtcGetPTX(void* program, char* ptx);
}

static std::string textOf(void* program, int (*measure)(void*, size_t*), int (*get)(void*, char*)) {
  size_t sizeWithTerminator = 1;
  measure(program, &sizeWithTerminator);
  std::string text(sizeWithTerminator - 1, '\0');
  get(program, text.data());
  return text;
}

int main(int argc, char** argv) {
  std::stringstream source;
  void* program;
  if (argc < 2 || !(source << std::ifstream(argv[1]).rdbuf()) ||
      nvrtcCreateProgram(&program, source.str().c_str(), argv[1], 0, nullptr, nullptr)) {
    std::cerr << "usage: compile_ptx SOURCE OPTION...\n";
    return 2;
  }
  int failed = nvrtcCompileProgram(program, argc - 2, argv + 2);
  std::cerr << textOf(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog);
  if (failed) return 1;
  std::cout << textOf(program, nvrtcGetPTXSize, nvrtcGetPTX);
}
