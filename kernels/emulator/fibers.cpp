// Runs a grid on the calling thread: one block at a time, and each GPU thread as a fiber.
//
// A warp runs as far as it can before the next one starts, and so does each lane within a warp.
// That is the greatest skew that CUDA allows, so a missing barrier shows in one of the two orders.
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "emulator.h"

Dimensions threadIdx, blockIdx, blockDim, gridDim;

// Saves the registers that a call must keep on this stack, and resumes the fiber at `next`. It ends
// with a jump, since a return would always be mispredicted.
extern "C" void switchFiber(void** saved, void* next);
asm(R"(
  .text
  .globl switchFiber
  .hidden switchFiber
switchFiber:
  push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx
  pop %rcx
  jmp *%rcx
)");

namespace emulator {
namespace {

constexpr unsigned WARP = 32, MAX_THREADS = 1024;
constexpr size_t STACK = 68 << 10;
constexpr int SAVED_REGISTERS = 6;

// Where a thread has stopped: at the warp operation or barrier of some line, or at its end.
enum Kind { AT_WARP_OPERATION, AT_BARRIER, FINISHED };
struct Stop {
  Kind kind;
  int line;
  bool operator==(const Stop&) const = default;
};

struct Fiber {
  void* stack;
  Stop stop;
  long executed;  // instructions, up to the last stop
};

Fiber fibers[MAX_THREADS];
unsigned brought[WARP], exchanged[WARP];
void* scheduler;
char* stacks;

const Kernel* running;
void** runningArguments;
long warpInstructions;
long longestRun;  // the most instructions that any lane has run since its warp last met
sigjmp_buf abandon;
thread_local bool inKernel __attribute__((tls_model("initial-exec")));
struct sigaction earlierHandlers[NSIG];

[[noreturn]] void fail(Status status, const char* cause, int line = 0) {
  fprintf(stderr, "emulator: %s, block (%u, %u), thread %u: %s", running->name.c_str(),
          blockIdx.x, blockIdx.y, threadIdx.x, cause);
  fprintf(stderr, line ? " at line %d of its PTX\n" : "\n", running->line + line);
  siglongjmp(abandon, status);
}

// The JVM raises these signals on purpose, so one from outside a kernel goes to its handler.
void onSignal(int number, siginfo_t* info, void* context) {
  if (inKernel) {
    if (number == SIGSEGV) fail(ILLEGAL_ADDRESS, "access outside any allocation");
    fail(ILLEGAL_INSTRUCTION, "integer division by zero, or its overflow");
  }
  struct sigaction& earlier = earlierHandlers[number];
  if (earlier.sa_flags & SA_SIGINFO) return earlier.sa_sigaction(number, info, context);
  sigaction(number, &earlier, nullptr);
}

void prepareOnce() {
  if (stacks) return;
  stacks = (char*)mmap(nullptr, MAX_THREADS * STACK, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  for (unsigned i = 0; i < MAX_THREADS; i++) mprotect(stacks + i * STACK, PAGE, PROT_NONE);
  struct sigaction handler = {};
  handler.sa_sigaction = onSignal;
  handler.sa_flags = SA_SIGINFO | SA_RESTART;
  for (int number : {SIGSEGV, SIGFPE}) {
    sigaction(number, &handler, &earlierHandlers[number]);
  }
}

void stopAt(Stop stop, long executed) {
  Fiber& self = fibers[threadIdx.x];
  self.stop = stop;
  longestRun = std::max(longestRun, executed - self.executed);
  self.executed = executed;
  switchFiber(&self.stack, scheduler);
}

void threadMain() { stopAt({FINISHED, 0}, running->compiled->runThread(runningArguments)); }

void start(unsigned thread) {
  // Staggering the tops keeps the stacks out of each other's cache sets.
  void** top = (void**)(stacks + (thread + 1) * STACK - thread % WARP * 128);
  top[-2] = (void*)threadMain;  // which then sees the alignment that a call leaves
  fibers[thread] = {top - 2 - SAVED_REGISTERS};
}

unsigned inOrder(unsigned turn, unsigned count) {
  return settings[REVERSE_ORDER] ? count - 1 - turn : turn;
}

// Runs a warp to its next barrier or its end. Our kernels' warp operations and barriers involve
// every thread, so all must stop at the same place.
Stop runWarp(unsigned warp) {
  Fiber* lanes = fibers + warp * WARP;
  for (;;) {
    for (unsigned turn = 0; turn < WARP; turn++) {
      threadIdx.x = warp * WARP + inOrder(turn, WARP);
      switchFiber(&scheduler, fibers[threadIdx.x].stack);
    }
    warpInstructions += std::exchange(longestRun, 0);
    for (unsigned lane = 1; lane < WARP; lane++) {
      if (lanes[lane].stop != lanes[0].stop) {
        fail(LAUNCH_FAILED, "not every lane arrives", lanes[0].stop.line ?: lanes[lane].stop.line);
      }
    }
    if (lanes[0].stop.kind != AT_WARP_OPERATION) return lanes[0].stop;
    memcpy(exchanged, brought, sizeof brought);
  }
}

void runBlock() {
  for (unsigned thread = 0; thread < blockDim.x; thread++) start(thread);
  unsigned warps = blockDim.x / WARP;
  for (Stop stop = {}; stop.kind != FINISHED;) {
    stop = runWarp(inOrder(0, warps));
    for (unsigned turn = 1; turn < warps; turn++) {
      Stop other = runWarp(inOrder(turn, warps));
      if (other != stop) fail(LAUNCH_FAILED, "not every warp arrives", stop.line ?: other.line);
    }
  }
}

}  // namespace

void meetBlock(int line, long executed) { stopAt({AT_BARRIER, line}, executed); }

const unsigned* meetWarp(unsigned mask, unsigned value, int line, long executed) {
  if (mask != ~0u) fail(LAUNCH_FAILED, "only whole warps are emulated", line);
  brought[threadIdx.x % WARP] = value;
  stopAt({AT_WARP_OPERATION, line}, executed);
  return exchanged;
}

void fault(Fault cause, int line) {
  if (cause == MISALIGNED) fail(MISALIGNED_ADDRESS, "misaligned access", line);
  if (cause == OUTSIDE_SHARED_ARRAY) fail(ILLEGAL_ADDRESS, "access outside a shared array", line);
  fail(LAUNCH_FAILED, "trap", line);
}

Status runGrid(const Kernel& kernel, Dimensions grid, unsigned threads, void** arguments) {
  prepareOnce();
  running = &kernel;
  runningArguments = arguments;
  warpInstructions = longestRun = 0;
  gridDim = grid;
  blockDim = {threads, 1, 1};
  if (int status = sigsetjmp(abandon, true)) {
    inKernel = false;
    return (Status)status;
  }
  inKernel = true;
  for (unsigned y = 0; y < gridDim.y; y++) {
    for (unsigned x = 0; x < gridDim.x; x++) {
      blockIdx = {inOrder(x, gridDim.x), inOrder(y, gridDim.y), 0};
      memset(kernel.compiled->sharedMemory, 0xff, kernel.compiled->sharedBytes);
      runBlock();
    }
  }
  inKernel = false;
  count("instructions", warpInstructions);
  count("instructions." + kernel.name, warpInstructions);
  return SUCCESS;
}

}  // namespace emulator
