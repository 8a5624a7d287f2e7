// Batch orthogonal matching pursuit (Bo, Ren and Fox 2013) with its state in registers, and the
// parts that every form of it shares.
#pragma once
#include "common.cuh"

// As in Omp.java.
constexpr float NEGLIGIBLE = 1e-10f;
constexpr float DEPENDENT = 1e-5f;

constexpr int NO_ATOM = 0x7fffffff;

struct Problem {
  const float* gram;  // [stride, stride]; atoms past the last are zero
  int stride;
  int sparsity;
  float tolerance, floor;
  Span* spans;       // [signals]
  Entry* entries;    // [signals, sparsity]
  float* residuals;  // [signals]
};

// The stopping rule. It works on the signal divided by `unit`, so no square leaves float32's range.
// A signal that is not finite has a NaN for its threshold, and wants no atom.
struct Progress {
  float unit, residual, threshold, enough;

  __device__ Progress(const Problem& problem, float norm) {
    unit = larger(norm, 1e-30f);
    residual = (norm / unit) * (norm / unit);
    threshold = NEGLIGIBLE * residual + problem.floor / unit / unit;
    enough = problem.tolerance > 0 ? problem.tolerance * problem.tolerance * residual : -infinity();
  }

  __device__ bool wants(float correlation) const {
    return residual > enough && correlation * correlation > threshold;
  }

  // Writes the code. Thread i gives its i-th atom and coefficient.
  __device__ void finish(const Problem& problem, int signal, int count, int thread, int atom,
                         float coefficient) const {
    int start = signal * problem.sparsity;
    if (thread < count) problem.entries[start + thread] = {atom, coefficient * unit};
    if (thread == 0) {
      problem.spans[signal] = {start, count};
      problem.residuals[signal] = larger(residual, 0.f) * unit * unit;
    }
  }
};

// The atom most correlated with the residual. A chosen atom's correlation is set to NaN, which
// loses every comparison.
struct alignas(8) Candidate {
  float correlation;
  int atom;

  // Offering atoms in rising order gives a tie to the lowest.
  __device__ void offer(float other, int otherAtom) {
    if (fabsf(other) > fabsf(correlation)) *this = {other, otherAtom};
  }
};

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
    leaders = __ballot_sync(ALL_LANES, own.atom == lowest);
  }
  int owner = __ffs(leaders) - 1;
  return {__shfl_sync(ALL_LANES, own.correlation, owner), __shfl_sync(ALL_LANES, own.atom, owner)};
}

// `board` is shared memory. Callers alternate between two, so one barrier is enough.
__device__ inline Candidate strongestInBlock(Candidate own, Candidate (&board)[WARP]) {
  Candidate best = strongestInWarp(own);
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
// correlations, and the same part of each chosen atom's orthogonalised Gram row q, so a step reads
// just one Gram row. Lane r of every warp holds row and column r of the Cholesky factor L.
template <int STEPS, class Team>
__device__ inline void pursue(const Team& team, const Problem& problem, int signal, float norm,
                              float (&a)[Team::ATOMS]) {
  Progress progress(problem, norm);
  float shrink = 1 / progress.unit;
#pragma unroll
  for (int i = 0; i < Team::ATOMS; i++) a[i] *= shrink;

  float q[STEPS][Team::ATOMS];
  float row[STEPS] = {}, column[STEPS] = {};
  float inverseDiagonal = 0, z = 0;
  int atom = 0, count = 0;
#pragma unroll
  for (int k = 0; k < STEPS; k++) {
    if (k == problem.sparsity) break;
    Candidate own = {0, NO_ATOM};
#pragma unroll
    for (int i = 0; i < Team::ATOMS; i++) own.offer(a[i], team.atom(i));
    Candidate best = team.strongest(own, k);
    if (!progress.wants(best.correlation)) break;

    // Solves L w = G[chosen, best] by forward substitution, and orthogonalises along the way.
    const float* gramRow = problem.gram + (Long)best.atom * problem.stride;
    team.read(gramRow, q[k]);
    float rest = laneIndex() < k ? __ldg(gramRow + atom) : 0;
    float pivot = 1;
#pragma unroll
    for (int j = 0; j < k; j++) {
      float w = __shfl_sync(ALL_LANES, rest * inverseDiagonal, j);
      rest -= row[j] * w;
      if (laneIndex() == k) row[j] = w;
      pivot -= w * w;
#pragma unroll
      for (int i = 0; i < Team::ATOMS; i++) q[k][i] -= w * q[j][i];
    }
    if (!(pivot > DEPENDENT)) break;

    column[k] = rest * inverseDiagonal;
    float inverse = rsqrtf(pivot);
    float step = best.correlation * inverse;
    if (laneIndex() == k) {
      atom = best.atom;
      inverseDiagonal = inverse;
      z = step;
    }
    progress.residual -= step * step;
    count = k + 1;
#pragma unroll
    for (int i = 0; i < Team::ATOMS; i++) {
      q[k][i] *= inverse;
      a[i] = team.atom(i) == best.atom ? notANumber() : a[i] - step * q[k][i];
    }
  }

  // Solves transpose(L) x = z by back substitution.
#pragma unroll
  for (int k = STEPS - 1; k > 0; k--) {
    if (k < count) z -= column[k] * __shfl_sync(ALL_LANES, z * inverseDiagonal, k);
  }
  progress.finish(problem, signal, count, team.member(), atom, z * inverseDiagonal);
}
