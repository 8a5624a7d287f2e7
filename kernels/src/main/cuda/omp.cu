// Batch OMP from correlations that a matrix product, or `accumulate`, has already made.
//
//   correlations  [signals, stride], with stride a multiple of 4
//   norms         [signals]
//
// These are signals `first` onwards of the outputs, which Problem describes. One block a signal.
#include "pursuit.cuh"

// Puts the NaN that Problem asks for on the diagonal of a Gram matrix. One thread an atom.
extern "C" __global__ void ompMarkDiagonal(float* gram, int stride) {
  if (threadInGrid() < stride) gram[threadInGrid() * (stride + 1)] = notANumber();
}

constexpr int MAX_ATOMS_IN_REGISTERS = 4096;

// A block in which each thread holds runs of four atoms. Every warp repeats the search for the best
// atom and the substitutions, so the fewer warps the better: threads hold all that they can.
template <int THREAD_ATOMS>
struct BlockTeam {
  static constexpr int ATOMS = THREAD_ATOMS;
  int stride;
  Candidate (&boards)[2][WARP];

  __device__ int member() const { return threadIdx.x; }
  __device__ int firstAtom() const { return warpInBlock() * WARP * ATOMS + laneIndex() * 4; }
  __device__ static constexpr int offset(int i) { return i / 4 * 4 * WARP + i % 4; }

  // A run past the end repeats the last one, which takes no branch. Such copies lose every tie to
  // their originals, so they are never chosen.
  __device__ void read(const float* row, float (&values)[ATOMS]) const {
#pragma unroll
    for (int i = 0; i < ATOMS; i += 4) {
      unpack(readFour(row + min(firstAtom() + offset(i), stride - 4)), values + i);
    }
  }

  __device__ Candidate strongest(Candidate own, int step) const {
    return strongestInBlock(own, boards[step % 2]);
  }
};

// Registers are set aside for every possible step, so short codes have a kernel of their own.
#define OMP_IN_REGISTERS(name, steps, threadAtoms, blocks)                                       \
  extern "C" __global__ void __launch_bounds__(MAX_ATOMS_IN_REGISTERS / threadAtoms, blocks)     \
      name(const float* correlations, const float* norms, int first, const float* gram,          \
           int stride, int sparsity, float tolerance, float floor, float maxError, Span* spans,  \
           Entry* entries, float* residuals) {                                                   \
    __shared__ Candidate boards[2][WARP];                                                        \
    BlockTeam<threadAtoms> team = {stride, boards};                                              \
    float a[threadAtoms];                                                                        \
    team.read(correlations + (Long)blockIdx.x * stride, a);                                      \
    pursue<steps>(                                                                               \
        team, {gram, stride, sparsity, tolerance, floor, maxError, spans, entries, residuals},   \
        first + blockIdx.x, norms[blockIdx.x], a);                                               \
  }

OMP_IN_REGISTERS(ompShort, 5, 32, 2)
OMP_IN_REGISTERS(ompLong, 10, 16, 1)

constexpr int MAX_SPARSITY = 256;

// Returns the strongest of this thread's share of correlations - G[chosen] x.
__device__ inline Candidate strongestLeft(const Problem& problem, const float* correlations,
                                          const int* chosen, const float* x, int count) {
  Candidate own = {0, NO_ATOM};
  for (int atom = threadIdx.x * 4; atom < problem.stride; atom += blockDim.x * 4) {
    float4 left = readFour(correlations + atom);
#pragma unroll 8
    for (int i = 0; i < count; i++) {
      addScaled(left, -x[i], readFour(problem.gram + (Long)chosen[i] * problem.stride + atom));
    }
    own.offer(left.x, atom);
    own.offer(left.y, atom + 1);
    own.offer(left.z, atom + 2);
    own.offer(left.w, atom + 3);
  }
  return own;
}

// Any number of atoms, and any sparsity. Each step remakes the correlations from the Gram rows of
// all the atoms chosen. It keeps the inverse of the Cholesky factor, which turns both substitutions
// into products that the block can share: thread i owns chosen atom i.
//
//   inverses  [blocks, sparsity, sparsity], scratch
//
// Blocks have at least `sparsity` threads, and stride over the signals.
extern "C" __global__ void __launch_bounds__(MAX_SPARSITY, 4)
    ompGeneral(const float* correlations, const float* norms, int first, const float* gram,
               int stride, int sparsity, float tolerance, float floor, float maxError, Span* spans,
               Entry* entries, float* residuals, int signals, float* inverses) {
  __shared__ Candidate board[WARP];
  __shared__ int chosen[MAX_SPARSITY];
  __shared__ float x[MAX_SPARSITY], overlaps[MAX_SPARSITY], w[MAX_SPARSITY];
  Problem problem = {gram, stride, sparsity, tolerance, floor, maxError, spans, entries, residuals};
  float* inverse = inverses + (Long)blockIdx.x * sparsity * sparsity;
  int i = threadIdx.x;

  for (int signal = blockIdx.x; signal < signals; signal += gridDim.x) {
    const float* a = correlations + (Long)signal * stride;
    Progress progress(problem, norms[signal]);
    chosen[i] = 0;
    x[i] = 0;
    int k = 0;
    for (; k < sparsity; k++) {
      Candidate best = strongestInBlock(strongestLeft(problem, a, chosen, x, k), board);
      if (!progress.wants(best.correlation)) break;

      if (i < k) overlaps[i] = gram[(Long)best.atom * stride + chosen[i]];
      __syncthreads();
      if (i < k) {
        float sum = 0;
        for (int j = 0; j <= i; j++) sum += inverse[i * sparsity + j] * overlaps[j];
        w[i] = sum;
      }
      __syncthreads();
      float pivot = 1;
      for (int j = 0; j < k; j++) pivot -= w[j] * w[j];
      if (!(pivot > DEPENDENT)) break;

      float scale = rsqrtf(pivot);
      float step = best.correlation * scale;
      progress.residual -= progress.energyOf(step);
      if (i <= k) {
        float sum = i == k;
        for (int j = i; j < k; j++) sum -= w[j] * inverse[j * sparsity + i];
        inverse[k * sparsity + i] = sum * scale;
        x[i] += step * sum * scale;
      }
      if (i == k) chosen[k] = best.atom;
      __syncthreads();
    }
    progress.finish(problem, first + signal, k, i, chosen[i], x[i]);
    __syncthreads();
  }
}
