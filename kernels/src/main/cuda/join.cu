// Copies matrices into their places, side by side, in wider ones. One thread an element.
#include "common.cuh"

struct Piece {
  const float* source;
  Long size, columns;
  float* target;
  Long targetColumns;
};

extern "C" __global__ void join(const Piece* pieces, int firstPiece) {
  Piece piece = pieces[firstPiece + blockIdx.y];
  for (Long at = threadInGrid(); at < piece.size; at += threadsInGrid()) {
    Long row = at / piece.columns;
    piece.target[at + row * (piece.targetColumns - piece.columns)] = __ldg(piece.source + at);
  }
}
