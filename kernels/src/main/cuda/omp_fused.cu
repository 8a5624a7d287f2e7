// Batch OMP on the windows of dense maps, for small dictionaries: gathering, conditioning,
// correlation and pursuit in one kernel, so only pixels are read and only codes are written.
//
//   atoms  [length, stride], transposed; stride is 32 times the atoms that a lane holds
//
// One warp takes eight windows, so each value of the dictionary that it reads is used eight times.
#include "conditioning.cuh"
#include "pursuit.cuh"

constexpr int SIGNALS = 8;
constexpr int MAX_LENGTH = 128;
constexpr int MAX_STEPS = 5;
constexpr int WARPS = 4;

// A lane with an even number of atoms holds them in pairs, and reads a pair at once.
template <int LANE_ATOMS>
struct WarpTeam {
  static constexpr int ATOMS = LANE_ATOMS;
  static constexpr int RUN = ATOMS % 2 == 0 ? 2 : 1;

  __device__ int member() const { return laneIndex(); }
  __device__ int firstAtom() const { return laneIndex() * RUN; }
  __device__ static constexpr int offset(int i) { return i / RUN * RUN * WARP + i % RUN; }
  __device__ Candidate strongest(Candidate own, int) const { return strongestInWarp(own); }

  __device__ void read(const float* row, float (&values)[ATOMS]) const {
    const float* own = row + firstAtom();
#pragma unroll
    for (int i = 0; i < ATOMS; i += RUN) {
      if constexpr (RUN == 2) {
        float2 pair = __ldg((const float2*)(own + offset(i)));
        values[i] = pair.x;
        values[i + 1] = pair.y;
      } else {
        values[i] = __ldg(own + offset(i));
      }
    }
  }
};

struct alignas(16) Signals {
  float values[MAX_LENGTH][SIGNALS];
};

template <int ATOMS>
__device__ inline void codeWindows(const Map* maps, int mapCount, int count,
                                   Conditioning conditioning, const float* atoms,
                                   const Problem& problem, Signals& signals) {
  if (warpInGrid() * SIGNALS >= count) return;
  int first = warpInGrid() * SIGNALS;
  int present = min(SIGNALS, count - first);

  // Four lanes read each window. Those with no window of their own repeat the last.
  constexpr int READERS = WARP / SIGNALS;
  int slot = laneIndex() / READERS;
  int index = first + min(slot, present - 1);
  Window window(mapOf(maps, mapCount, index), index);
  Measures measures = conditioning.measure<READERS>(window);
  window.forEach<READERS>([&](int i, float value) {
    signals.values[i][slot] = (value - measures.mean) * measures.scale;
  });
  __syncwarp();

  WarpTeam<ATOMS> team;
  float a[SIGNALS][ATOMS] = {};
#pragma unroll 2
  for (int level = 0; level < window.length(); level++, atoms += ATOMS * WARP) {
    float d[ATOMS], y[SIGNALS];
    team.read(atoms, d);
    unpack(*(const float4*)&signals.values[level][0], y);
    unpack(*(const float4*)&signals.values[level][4], y + 4);
#pragma unroll
    for (int s = 0; s < SIGNALS; s++) {
#pragma unroll
      for (int i = 0; i < ATOMS; i++) a[s][i] += y[s] * d[i];
    }
  }

  // Registers cannot be indexed by a variable, so the signals queue up for the first place.
#pragma unroll 1
  for (int done = 0; done < present; done++) {
    float norm = __shfl_sync(ALL_LANES, measures.norm, done * READERS);
    pursue<MAX_STEPS>(team, problem, first + done, norm, a[0]);
#pragma unroll
    for (int s = 1; s < SIGNALS; s++) {
#pragma unroll
      for (int i = 0; i < ATOMS; i++) a[s - 1][i] = a[s][i];
    }
  }
}

#define OMP_FUSED(name, laneAtoms, blocks)                                                       \
  extern "C" __global__ void __launch_bounds__(WARPS * WARP, blocks)                             \
      name(const Map* maps, int mapCount, int count, int centred, int divisor, float constant,   \
           const float* atoms, const float* gram, int sparsity, float tolerance, float floor,    \
           float maxError, Span* spans, Entry* entries, float* residuals) {                      \
    __shared__ Signals signals[WARPS];                                                           \
    codeWindows<laneAtoms>(maps, mapCount, count, {centred, divisor, constant}, atoms,           \
                           {gram, laneAtoms * WARP, sparsity, tolerance, floor, maxError, spans, \
                            entries, residuals},                                                 \
                           signals[warpInBlock()]);                                              \
  }

OMP_FUSED(ompFusedSmall, 3, 6)
OMP_FUSED(ompFusedMedium, 10, 3)
