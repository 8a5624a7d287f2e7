// All that a translated kernel includes. The translator defines `runThread`.
#pragma once
#include "access.h"
#include "approximations.h"
#include "floats.h"
#include "integers.h"
#include "warp.h"

long runThread(void** arguments);

extern "C" EXPORTED const emulator::CompiledKernel emulatedKernel = {runThread, sharedMemory,
                                                                     SHARED_BYTES};
