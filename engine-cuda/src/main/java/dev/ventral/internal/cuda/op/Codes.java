package dev.ventral.internal.cuda.op;

import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.Reduction;
import dev.ventral.engine.op.Unary;

/** The numbers by which the kernels' enums know each choice. */
final class Codes {
  private Codes() {}

  static int of(Unary function) {
    return switch (function) {
      case ABS -> 0;
      case SIGN -> 1;
      case SQRT -> 2;
      case EXP -> 3;
    };
  }

  static int of(Binary function) {
    return switch (function) {
      case ADD -> 0;
      case SUBTRACT -> 1;
      case MULTIPLY -> 2;
      case DIVIDE -> 3;
      case MAX -> 4;
      case MIN -> 5;
      case AT_LEAST -> 6;
    };
  }

  static int of(Reduction reduction) {
    return switch (reduction) {
      case SUM -> 0;
      case MAX -> 1;
      case MIN -> 2;
    };
  }

  static int of(Conditioning.Divisor divisor) {
    return switch (divisor) {
      case CONSTANT -> 0;
      case FLOORED_NORM -> 1;
      case SOFT_NORM -> 2;
    };
  }
}
