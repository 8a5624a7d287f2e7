// Each prototype's least distance to any window of an item: S2 and C2 of HMAX.
//
// `nearest` multiplies windows, read straight from their maps, by the prototypes, and keeps only
// each prototype's best window, so neither the windows nor S2 are ever stored. The expanded square
// loses a small distance to cancellation, so `nearestDistance` then measures the winner directly.
#include "tile.cuh"
#include "window.cuh"

// The maps of one item lie together in the table of maps.
struct Item {
  const Map* maps;
  Long mapCount;
  Long firstWindow, endWindow;
};

// A score above a window's number. The least is the best, and an integer minimum is exact in any
// order. The host starts each at NO_MATCH.
typedef unsigned long long Match;
constexpr Match NO_MATCH = ~0ull;

__device__ inline Match matchOf(float score, int window) {
  unsigned bits = __float_as_int(score);
  unsigned ordered = score != score ? 0 : bits >> 31 ? ~bits : bits | 1u << 31;
  return (Match)ordered << 32 | window;
}

// A tile's windows as the left operand. Each thread also sums the squares of what it fetches, one
// fetch late: using a value at once would stall on its load. The last fetch is past the end.
struct WindowOperand {
  Window window;
  bool inFours;  // whether each fetch is one aligned vector, inside the map or outside it
  int row, column = 0;
  float4 four = {};
  float squares = 0;

  // To save registers, rows count from the top of the map, which is cut off below the window.
  __device__ WindowOperand(const Window& whole) : window(whole), row(whole.top) {
    window.height = min(whole.height, whole.top + whole.side);
    window.top = 0;
    inFours = (window.run | window.pitch | window.left) % 4 == 0 && isAligned(window.values);
    advance(fetchedDepth());
  }

  __device__ void advance(int values) {
    for (column += values; column >= window.run; column -= window.run) row++;
  }

  __device__ float take() {
    float value = window.at(row, column);
    advance(1);
    return value;
  }

  __device__ float4 fetch() {
    squares += four.x * four.x + four.y * four.y + four.z * four.z + four.w * four.w;
    if (inFours) {
      four = window.inside(row, column) ? readFour(window.address(row, column)) : float4{};
    } else {
      four = {take(), take(), take(), take()};
    }
    advance(inFours ? SLICE : SLICE - 4);
    return four;
  }

  __device__ void store(Slice& slice, float4 fetched) { storeAlongDepth(slice, fetched); }
};

//   prototypes  [count, length]
//   matches     [items, count]
//
// One block a tile. Rows past an item's last window repeat it, which cannot change a minimum.
extern "C" __global__ void __launch_bounds__(TILE_THREADS, 2)
    nearest(const Item* items, int firstItem, const float* prototypes, int count, int length,
            int euclidean, Match* matches) {
  __shared__ TileBuffer buffer;
  __shared__ float halfSquares[TILE];
  const Item& item = items[firstItem + blockIdx.y];
  int tilesAcross = (count + TILE - 1) / TILE;
  int firstWindow = item.firstWindow + blockIdx.x / tilesAcross * TILE;
  int firstPrototype = blockIdx.x % tilesAcross * TILE;
  if (firstWindow >= item.endWindow) return;

  int fetched = min(firstWindow + fetchedLine(), (int)item.endWindow - 1);
  WindowOperand left(Window(mapOf(item.maps, item.mapCount, fetched), fetched));
  MatrixOperand right(prototypes, length, true, firstPrototype, count, length);
  float sums[OWNED][OWNED] = {};
  multiplyTile(left, right, length, buffer, sums);

  float squares = reduceLanes<2>(SUM, left.squares);
  if (fetchedDepth() == 0) halfSquares[fetchedLine()] = euclidean ? squares / 2 : 0;
  __syncthreads();
  int lastWindow = item.endWindow - 1;
#pragma unroll
  for (int j = 0; j < OWNED; j++) {
    Match best = NO_MATCH;
#pragma unroll
    for (int i = 0; i < OWNED; i++) {
      float score = halfSquares[ownedRow(i)] - sums[i][j];
      best = smaller(best, matchOf(score, min(firstWindow + ownedRow(i), lastWindow)));
    }
    best = smaller(best, __shfl_xor_sync(ALL_LANES, best, 16));
    int prototype = firstPrototype + ownedColumn(j);
    if (laneIndex() < 16 && prototype < count) {
      atomicMin(matches + (Long)(firstItem + blockIdx.y) * count + prototype, best);
    }
  }
}

//   distances  [items, count]
//
// One warp a prototype. An item with no windows is measured as a window of zeros.
extern "C" __global__ void nearestDistance(const Item* items, int firstItem,
                                           const float* prototypes, int count, int length,
                                           int euclidean, const Match* matches, float* distances) {
  const Item& item = items[firstItem + blockIdx.y];
  for (Long index = warpInGrid(); index < count; index += warpsInGrid()) {
    Long at = (Long)(firstItem + blockIdx.y) * count + index;
    const float* prototype = prototypes + index * length;
    float sum = 0;
    auto add = [&](int i, float value) {
      float difference = value - prototype[i];
      sum += euclidean ? difference * difference : value * prototype[i];
    };
    if (matches[at] == NO_MATCH) {
      for (int i = laneIndex(); i < length; i += WARP) add(i, 0);
    } else {
      int window = (int)matches[at];
      Window(mapOf(item.maps, item.mapCount, window), window).forEach<WARP>(add);
    }
    sum = reduceLanes(SUM, sum);
    if (laneIndex() == 0) distances[at] = euclidean ? sqrtf(sum) : 1 - sum;
  }
}
