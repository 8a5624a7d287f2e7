// Centres and divides windows, as Conditioning.java defines.
#pragma once
#include "window.cuh"

// The values of these are fixed by Codes.java.
enum Divisor { CONSTANT, FLOORED_NORM, SOFT_NORM };

// A window's values become (value - mean) * scale, whose norm is `norm`.
struct Measures {
  float mean, scale, norm;
};

// Float32 sums are trusted while squares stay well inside its range, centring cancels at most four
// of their bits, and no lane adds more terms than this.
constexpr float LEAST_SQUARES = 1e-25f, MOST_SQUARES = 1e30f;
constexpr float MOST_CANCELLATION = 16;
constexpr int MOST_TERMS = 1024;

struct Conditioning {
  int centred, divisor;
  float constant;

  // Takes the sum of the squares after centring.
  template <class T>
  __device__ Measures of(T mean, T squares) const {
    T norm = sqrt(squares);
    T by = divisor == CONSTANT       ? (T)constant
           : divisor == FLOORED_NORM ? larger(norm, (T)constant)
                                     : sqrt(squares + constant);
    T scale = 1 / by;
    return {(float)mean, (float)scale, (float)(norm * scale)};
  }

  // Each group of LANES lanes measures its window, and the whole warp must call this.
  //
  // Most cards run float64 at 1/32 or 1/64 of float32's rate, so it is kept for the few windows
  // that need it. Summing differences from one of the window's own values leaves little for the
  // centring to cancel, and makes a flat window exactly zero.
  template <int LANES>
  __device__ Measures measure(const Window& window) const {
    float origin = centred ? window.at(window.side / 2, window.run / 2) : 0;
    float sum = 0, squares = 0;
    unsigned anyBits = 0;
    window.forEach<LANES>([&](int, float value) {
      float difference = value - origin;
      sum += difference;
      squares += difference * difference;
      anyBits |= __float_as_uint(difference);
    });
    if (anyBits && squares < LEAST_SQUARES) squares = notANumber();
    squares = reduceLanes<LANES>(SUM, squares);
    sum = centred ? reduceLanes<LANES>(SUM, sum) : 0;
    float shift = sum / window.length();
    float centredSquares = squares - sum * shift;

    Measures measures = of(origin + shift, centredSquares);
    bool trusted = squares < MOST_SQUARES && squares <= MOST_CANCELLATION * centredSquares &&
                   window.length() <= MOST_TERMS * LANES;
    if (__any_sync(ALL_LANES, !trusted)) {
      Measures exact = measureInFloat64<LANES>(window);
      if (!trusted) measures = exact;
    }
    return measures;
  }

  // Float64 holds the square of any float32, and survives the centring.
  template <int LANES>
  __device__ Measures measureInFloat64(const Window& window) const {
    double sum = 0, squares = 0;
#pragma unroll 1
    for (int row = 0; row < window.side; row++) {
#pragma unroll 1
      for (int column = threadIdx.x % LANES; column < window.run; column += LANES) {
        double value = window.at(row, column);
        sum += value;
        squares += value * value;
      }
    }
    squares = reduceLanes<LANES>(SUM, squares);
    sum = centred ? reduceLanes<LANES>(SUM, sum) : 0;
    double mean = centred ? sum / window.length() : 0;
    return of(mean, larger(squares - sum * mean, 0.0));
  }
};
