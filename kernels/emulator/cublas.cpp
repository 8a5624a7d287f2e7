// The stand-in libcublas: a column-major SGEMM that checks its arguments, runs in its stream's
// order, and in TF32 mode rounds its operands as tensor cores do.
#include <string.h>

#include <algorithm>
#include <vector>

#include "emulator.h"

using namespace emulator;

namespace {

enum {
  BLAS_SUCCESS = 0,
  BLAS_NOT_INITIALIZED = 1,
  BLAS_INVALID_VALUE = 7,
  BLAS_ARCH_MISMATCH = 8,
  BLAS_EXECUTION_FAILED = 13
};
constexpr int TF32_MATH = 3;
constexpr int OLDEST_FOR_TF32 = 80, OLDEST_FOR_CUBLAS_13 = 75;

struct Handle {
  Stream* stream = nullptr;
  int mathMode = 0;
};

// A matrix whose lines are the rows of A, or the columns of B.
struct Operand {
  const float* values;
  size_t lineStep, depthStep;
  int lines;
};

typedef float Vector __attribute__((vector_size(32), aligned(4)));
constexpr int LANES = sizeof(Vector) / sizeof(float);
constexpr int TILE_ROWS = 2 * LANES, TILE_COLUMNS = 6, BLOCK_DEPTH = 256;

float toTf32(float value) {
  return __builtin_bit_cast(float, (__builtin_bit_cast(unsigned, value) + 0x1000) & ~0x1fffu);
}

// Copies `width` lines into a panel [depth, width], filled up with zeros.
void pack(const Operand& operand, int firstLine, int width, int firstLevel, int depth, bool tf32,
          float* panel) {
  std::fill_n(panel, depth * width, 0);
  for (int line = 0; line < std::min(width, operand.lines - firstLine); line++) {
    const float* source =
        operand.values + (firstLine + line) * operand.lineStep + firstLevel * operand.depthStep;
    for (int level = 0; level < depth; level++) {
      float value = source[level * operand.depthStep];
      panel[level * width + line] = tf32 && value == value ? toTf32(value) : value;
    }
  }
}

void addTile(const float* a, const float* b, int depth, float alpha, float* c, size_t stride,
             int rows, int columns) {
  Vector sums[TILE_COLUMNS][2] = {};
  for (int level = 0; level < depth; level++, a += TILE_ROWS, b += TILE_COLUMNS) {
#pragma GCC unroll 6
    for (int j = 0; j < TILE_COLUMNS; j++) {
      sums[j][0] += *(const Vector*)a * b[j];
      sums[j][1] += *(const Vector*)(a + LANES) * b[j];
    }
  }
  float tile[TILE_COLUMNS][TILE_ROWS];
  memcpy(tile, sums, sizeof tile);
  for (int j = 0; j < columns; j++) {
    for (int i = 0; i < rows; i++) c[j * stride + i] += alpha * tile[j][i];
  }
}

void multiply(Operand a, Operand b, int depth, float alpha, float beta, float* c, size_t stride,
              bool tf32) {
  for (int j = 0; j < b.lines; j++) {
    for (int i = 0; i < a.lines; i++) c[j * stride + i] = beta == 0 ? 0 : beta * c[j * stride + i];
  }
  std::vector<float> left((size_t)(a.lines + TILE_ROWS) * BLOCK_DEPTH);
  float right[TILE_COLUMNS * BLOCK_DEPTH];
  // cuBLAS splits its sums by the shape of the product, so a row's bits follow the number of rows.
  int step = BLOCK_DEPTH - b.lines % 32;
  for (int level = 0; level < depth; level += step) {
    int slice = std::min(step, depth - level);
    for (int i = 0; i < a.lines; i += TILE_ROWS) {
      pack(a, i, TILE_ROWS, level, slice, tf32, &left[(size_t)i * slice]);
    }
    for (int j = 0; j < b.lines; j += TILE_COLUMNS) {
      pack(b, j, TILE_COLUMNS, level, slice, tf32, right);
      for (int i = 0; i < a.lines; i += TILE_ROWS) {
        addTile(&left[(size_t)i * slice], right, slice, alpha, c + j * stride + i, stride,
                std::min(TILE_ROWS, a.lines - i), std::min(TILE_COLUMNS, b.lines - j));
      }
    }
  }
}

bool fits(const float* matrix, int rows, int columns, int stride) {
  return rows > 0 && columns > 0 && stride >= rows &&
         onCurrentDevice(matrix, sizeof(float) * ((size_t)stride * (columns - 1) + rows));
}

}  // namespace

API cublasCreate_v2(Handle** handle) {
  long broken = settings[BROKEN_CUBLAS];
  if (broken == 1 || broken == MAJOR_VERSION) return BLAS_NOT_INITIALIZED;
  if (MAJOR_VERSION >= 13 && card().capability < OLDEST_FOR_CUBLAS_13) return BLAS_ARCH_MISMATCH;
  *handle = new Handle;
  return BLAS_SUCCESS;
}

API cublasDestroy_v2(Handle* handle) {
  delete handle;
  return BLAS_SUCCESS;
}

API cublasGetVersion_v2(Handle*, int* version) {
  *version = MAJOR_VERSION * 10000;
  return BLAS_SUCCESS;
}

API cublasSetStream_v2(Handle* handle, Stream* stream) {
  handle->stream = stream;
  return BLAS_SUCCESS;
}

API cublasSetMathMode(Handle* handle, int mode) {
  handle->mathMode = mode;
  return BLAS_SUCCESS;
}

// JCublas asks, to learn that alpha and beta are in host memory.
API cublasGetPointerMode_v2(Handle*, int* mode) {
  *mode = 0;
  return BLAS_SUCCESS;
}

API cublasSgemm_v2(Handle* handle, int transposeA, int transposeB, int m, int n, int k,
                   const float* alpha, const float* a, int lda, const float* b, int ldb,
                   const float* beta, float* c, int ldc) {
  if (!(transposeA ? fits(a, k, m, lda) : fits(a, m, k, lda)) ||
      !(transposeB ? fits(b, n, k, ldb) : fits(b, k, n, ldb)) || !fits(c, m, n, ldc)) {
    return BLAS_INVALID_VALUE;
  }
  Operand left = transposeA ? Operand{a, (size_t)lda, 1, m} : Operand{a, 1, (size_t)lda, m};
  Operand right = transposeB ? Operand{b, 1, (size_t)ldb, n} : Operand{b, (size_t)ldb, 1, n};
  bool tf32 = handle->mathMode == TF32_MATH && card().capability >= OLDEST_FOR_TF32;
  count("products");
  count("productsInTf32", tf32);
  count("productMultiplyAdds", (long)m * n * k);
  bool trial = (size_t)m * n * k <= TRIAL_WORDS;
  auto work = [=, alpha = *alpha, beta = *beta] {
    if (trial || !settings[KERNELS_OFF]) multiply(left, right, k, alpha, beta, c, ldc, tf32);
  };
  if (enqueue(handle->stream, work)) return BLAS_EXECUTION_FAILED;
  if (trial) handle->stream->trialResult = c;
  return BLAS_SUCCESS;
}
