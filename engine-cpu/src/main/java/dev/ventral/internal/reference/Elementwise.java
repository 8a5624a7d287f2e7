package dev.ventral.internal.reference;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.Scalar;
import dev.ventral.engine.op.Unary;
import java.util.List;

/** Functions of single elements. */
final class Elementwise {
  private Elementwise() {}

  static void unary(Unary op, List<Array> inputs, Array output) {
    float[] x = inputs.get(0).data();
    for (int i = 0; i < x.length; i++) {
      output.data()[i] =
          switch (op) {
            case ABS -> Math.abs(x[i]);
            case SIGN -> Math.signum(x[i]);
            case SQRT -> (float) Math.sqrt(x[i]);
            case EXP -> (float) Math.exp(x[i]);
          };
    }
  }

  static void scalar(Scalar op, List<Array> inputs, Array output) {
    float[] x = inputs.get(0).data();
    for (int i = 0; i < x.length; i++) {
      output.data()[i] = apply(op.function(), x[i], op.y());
    }
  }

  static void binary(Binary op, List<Array> inputs, Array output) {
    Shape shape = output.shape();
    for (int i = 0; i < output.data().length; i++) {
      output.data()[i] =
          apply(op, repeated(inputs.get(0), shape, i), repeated(inputs.get(1), shape, i));
    }
  }

  private static float apply(Binary function, float x, float y) {
    return switch (function) {
      case ADD -> x + y;
      case SUBTRACT -> x - y;
      case MULTIPLY -> x * y;
      case DIVIDE -> x / y;
      case MAX -> Math.max(x, y);
      case MIN -> Math.min(x, y);
      case AT_LEAST -> x >= y ? 1 : 0;
    };
  }

  /** Returns one element of an array that is repeated to fill a larger shape. */
  private static float repeated(Array array, Shape filled, int index) {
    int at = 0;
    int step = 1;
    for (int axis = filled.rank() - 1; axis >= 0; axis--) {
      int extent = array.shape().extent(axis);
      at += step * (index % filled.extent(axis) % extent);
      step *= extent;
      index /= filled.extent(axis);
    }
    return array.data()[at];
  }
}
