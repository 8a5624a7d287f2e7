// What a lane takes from the values that its warp has brought to a shuffle or a vote.
#pragma once
#include "../kernel.h"
#include "types.h"

enum ShuffleMode { UP, DOWN, BFLY, IDX };

// A lane whose source is out of range reads its own value.
struct SourceLane {
  u32 lane;
  bool inRange;
};

// `bounds` has the last lane that may be read (the first, for UP) in its low byte. The next byte
// marks the bits of a lane's number that tell its segment of the warp.
INLINE SourceLane sourceLane(ShuffleMode mode, u32 operand, u32 bounds) {
  s32 own = threadIdx.x % 32, given = operand % 32, segmentBits = (bounds >> 8) % 32;
  s32 segment = own & segmentBits;
  s32 limit = segment | (bounds % 32 & ~segmentBits);
  s32 lane = mode == UP     ? own - given
             : mode == DOWN ? own + given
             : mode == BFLY ? own ^ given
                            : segment | (given & ~segmentBits);
  bool inRange = mode == UP ? lane >= limit : lane <= limit;
  return {(u32)(inRange ? lane : own), inRange};
}

static u32 ballot(const u32* votes) {
  u32 bits = 0;
  for (int lane = 0; lane < 32; lane++) bits |= votes[lane] << lane;
  return bits;
}
