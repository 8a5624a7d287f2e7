// Batch orthogonal matching pursuit (Bo, Ren and Fox 2013) with its state in registers, and the
// parts that every form of it shares.
#pragma once
#include "common.cuh"

// As in Omp.java.
constexpr float NEGLIGIBLE = 1e-10f;
constexpr float DEPENDENT = 1e-5f;

constexpr int NO_ATOM = 0x7fffffff;

// The Gram matrix has NaN on its diagonal. Subtracting a chosen atom's row thus makes that atom's
// own correlation NaN, which loses every comparison, so no instruction is spent on ruling it out.
struct Problem {
  const float* gram;  // [stride, stride]; atoms past the last are zero
  int stride;
  int sparsity;
  float tolerance, floor, maxError;
  Span* spans;       // [signals]
  Entry* entries;    // [signals, sparsity]
  float* residuals;  // [signals]
};

// The stopping rule. It works on the signal divided by `unit`, so no square leaves float32's range.
// A signal that is not finite has a NaN for its threshold, and wants no atom.
struct Progress {
  float unit, shrink, residual, threshold, enough;

  __device__ Progress(const Problem& problem, float norm) {
    unit = larger(norm, 1e-30f);
    shrink = 1 / unit;
    residual = energyOf(norm);
    threshold = NEGLIGIBLE * residual + problem.floor * shrink * shrink;
    enough = problem.tolerance > 0 ? problem.tolerance * problem.tolerance * residual : -infinity();
    if (problem.maxError > 0) enough = fmaxf(enough, energyOf(problem.maxError));
  }

  __device__ float energyOf(float value) const { return (value * shrink) * (value * shrink); }

  __device__ bool wants(float correlation) const {
    return residual > enough && energyOf(correlation) > threshold;
  }

  // Writes the code. Thread i gives its i-th atom and coefficient.
  __device__ void finish(const Problem& problem, int signal, int count, int thread, int atom,
                         float coefficient) const {
    int start = signal * problem.sparsity;
    if (thread < count) problem.entries[start + thread] = {atom, coefficient};
    if (thread == 0) {
      problem.spans[signal] = {start, count};
      problem.residuals[signal] = larger(residual, 0.f) * unit * unit;
    }
  }
};

// The atom most correlated with the residual.
struct alignas(8) Candidate {
  float correlation;
  int atom;

  // Offering atoms in rising order gives a tie to the lowest.
  __device__ void offer(float other, int otherAtom) {
    if (fabsf(other) > fabsf(correlation)) *this = {other, otherAtom};
  }
};

#if __CUDA_ARCH__ >= 800
// Magnitudes order like their bit patterns, and one instruction reduces integers over a warp. The
// second reduction finds the lowest atom among the leaders, and brings its sign along.
__device__ inline Candidate strongestInWarp(Candidate own) {
  unsigned bits = __float_as_uint(own.correlation), magnitude = bits & 0x7fffffff;
  unsigned top = __reduce_max_sync(ALL_LANES, magnitude);
  unsigned atomAndSign = __funnelshift_l(bits, own.atom, 1);
  unsigned winner = __reduce_min_sync(ALL_LANES, magnitude == top ? atomAndSign : ~0u);
  return {__uint_as_float(top | winner << 31), (int)(winner >> 1)};
}
#else
__device__ inline Candidate strongestInWarp(Candidate own) {
  float top = fabsf(own.correlation);
#pragma unroll
  for (int distance = WARP / 2; distance > 0; distance /= 2) {
    top = fmaxf(top, __shfl_xor_sync(ALL_LANES, top, distance));
  }
  bool leads = fabsf(own.correlation) == top;
  unsigned leaders = __ballot_sync(ALL_LANES, leads);
  if (__popc(leaders) > 1) {
    int lowest = reduceLanes(MINIMUM, leads ? own.atom : NO_ATOM);
    leaders = __ballot_sync(ALL_LANES, leads && own.atom == lowest);
  }
  int owner = WARP - 1 - __clz(leaders);
  return {__shfl_sync(ALL_LANES, own.correlation, owner), __shfl_sync(ALL_LANES, own.atom, owner)};
}
#endif

// `board` is shared memory. Callers alternate between two, so one barrier is enough.
__device__ inline Candidate strongestInBlock(Candidate own, Candidate (&board)[WARP]) {
  Candidate best = strongestInWarp(own);
  if (blockDim.x == WARP) return best;
  if (laneIndex() == 0) board[warpInBlock()] = best;
  __syncthreads();
#pragma unroll 1
  for (int warp = 0; warp < blockDim.x / WARP; warp++) {
    Candidate other = board[warp];
    float lead = fabsf(other.correlation) - fabsf(best.correlation);
    if (lead > 0 || (lead == 0 && other.atom < best.atom)) best = other;
  }
  return best;
}

// Codes one signal from its correlations `a`, in at most STEPS steps.
//
// A Team is the warp or block that shares the signal. Each of its threads holds Team::ATOMS of the
// correlations, and the same part of each chosen atom's orthogonalised Gram row u, so a step reads
// just one Gram row. The chosen atoms' own Gram matrix is factored as L D transpose(L), where L has
// ones on its diagonal: unlike Cholesky's form, this needs no pass to rescale u. Lane r of every
// warp holds row and column r of L.
template <int STEPS, class Team>
__device__ inline void pursue(const Team& team, const Problem& problem, int signal, float norm,
                              float (&a)[Team::ATOMS]) {
  Progress progress(problem, norm);
  float u[STEPS][Team::ATOMS];
  float row[STEPS] = {}, column[STEPS] = {}, inversePivots[STEPS];
  float ownInversePivot = 0, z = 0;
  int atom = 0, count = 0;
#pragma unroll
  for (int k = 0; k < STEPS; k++) {
    if (k == problem.sparsity) break;
    Candidate own = {0, 0};
#pragma unroll
    for (int i = 0; i < Team::ATOMS; i++) own.offer(a[i], Team::offset(i));
    Candidate best = team.strongest({own.correlation, team.firstAtom() + own.atom}, k);
    if (!progress.wants(best.correlation)) break;

    // Solves L w = G[chosen, best] by forward substitution, and orthogonalises along the way.
    const float* gramRow = problem.gram + (Long)best.atom * problem.stride;
    team.read(gramRow, u[k]);
    float rest = laneIndex() < k ? __ldg(gramRow + atom) : 0;
    float pivot = 1;
#pragma unroll
    for (int j = 0; j < k; j++) {
      float w = __shfl_sync(ALL_LANES, rest, j);
      float factor = w * inversePivots[j];
      rest -= row[j] * w;
      if (laneIndex() == k) row[j] = factor;
      pivot -= factor * w;
#pragma unroll
      for (int i = 0; i < Team::ATOMS; i++) u[k][i] = fmaf(-factor, u[j][i], u[k][i]);
    }
    if (!(pivot > DEPENDENT)) break;

    column[k] = rest * ownInversePivot;
    float inversePivot = k == 0 ? 1 : __fdividef(1, pivot);
    float step = best.correlation * inversePivot;
    if (laneIndex() == k) {
      atom = best.atom;
      ownInversePivot = inversePivot;
      z = step;
    }
    inversePivots[k] = inversePivot;
    progress.residual -= progress.energyOf(best.correlation) * inversePivot;
    count = k + 1;
#pragma unroll
    for (int i = 0; i < Team::ATOMS; i++) a[i] = fmaf(-step, u[k][i], a[i]);
  }

  // Solves transpose(L) x = z by back substitution. Columns past the last step are zero.
#pragma unroll
  for (int k = STEPS - 1; k > 0; k--) z -= column[k] * __shfl_sync(ALL_LANES, z, k);
  progress.finish(problem, signal, count, team.member(), atom, z);
}
