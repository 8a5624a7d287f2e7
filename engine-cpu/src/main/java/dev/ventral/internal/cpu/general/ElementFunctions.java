package dev.ventral.internal.cpu.general;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.Scalar;
import dev.ventral.engine.op.Unary;
import dev.ventral.internal.cpu.core.CpuResources;
import dev.ventral.internal.cpu.core.Workers;
import java.util.Arrays;

/**
 * Functions of single elements.
 *
 * <p>Each loop reads and writes at one index, the only form that every C2 vectorises by itself.
 */
final class ElementFunctions {
  /** The values of each operand that are in the nearest cache at once. */
  private static final int RUN = 2000;

  private final CpuResources cpu;

  ElementFunctions(CpuResources cpu) {
    this.cpu = cpu;
  }

  void unary(Unary op, Array x, Array output) {
    float[] out = output.data();
    cpu.workers().forRows(out.length, 1, (from, to) -> apply(op, x.data(), out, from, to));
  }

  void scalar(Scalar op, Array x, Array output) {
    float[] out = output.data();
    if (op.function() == Binary.MULTIPLY) {
      cpu.workers().forRows(out.length, 1, (from, to) -> scale(x.data(), op.y(), out, from, to));
    } else {
      binary(op.function(), x, Array.ofRows(new float[] {op.y()}), output);
    }
  }

  void binary(Binary op, Array x, Array y, Array output) {
    float[] out = output.data();
    Workers.Range work =
        x.data().length == out.length && y.data().length == out.length
            ? (from, to) -> combine(op, x.data(), y.data(), out, from, to)
            : (from, to) -> combineRepeated(op, x, y, output, from, to);
    cpu.workers().forRows(out.length, 1, work);
  }

  private void combineRepeated(Binary op, Array x, Array y, Array output, int from, int to) {
    float[] xs = cpu.buffers().take(RUN);
    float[] ys = cpu.buffers().take(RUN);
    for (int at = from, length; at < to; at += length) {
      length = Math.min(RUN, to - at);
      repeat(x, output.shape(), at, length, xs);
      if (at == from || y.data().length > 1) {
        repeat(y, output.shape(), at, length, ys);
      }
      combine(op, xs, ys, xs, 0, length);
      System.arraycopy(xs, 0, output.data(), at, length);
    }
    cpu.buffers().give(xs, ys);
  }

  /** Sets a range of {@code out}, which may be x, to the function of the matching x and y. */
  static void combine(Binary function, float[] x, float[] y, float[] out, int from, int to) {
    switch (function) {
      case ADD -> {
        for (int i = from; i < to; i++) {
          out[i] = x[i] + y[i];
        }
      }
      case SUBTRACT -> {
        for (int i = from; i < to; i++) {
          out[i] = x[i] - y[i];
        }
      }
      case MULTIPLY -> {
        for (int i = from; i < to; i++) {
          out[i] = x[i] * y[i];
        }
      }
      case DIVIDE -> {
        for (int i = from; i < to; i++) {
          out[i] = x[i] / y[i];
        }
      }
      case MAX -> {
        for (int i = from; i < to; i++) {
          out[i] = Math.max(x[i], y[i]);
        }
      }
      case MIN -> {
        for (int i = from; i < to; i++) {
          out[i] = Math.min(x[i], y[i]);
        }
      }
      case AT_LEAST -> {
        for (int i = from; i < to; i++) {
          out[i] = x[i] >= y[i] ? 1 : 0;
        }
      }
    }
  }

  private static void scale(float[] x, float factor, float[] out, int from, int to) {
    for (int i = from; i < to; i++) {
      out[i] = x[i] * factor;
    }
  }

  private void apply(Unary function, float[] x, float[] out, int from, int to) {
    switch (function) {
      case ABS -> {
        for (int i = from; i < to; i++) {
          out[i] = Math.abs(x[i]);
        }
      }
      case SIGN -> {
        for (int i = from; i < to; i++) {
          out[i] = Math.signum(x[i]);
        }
      }
      case SQRT -> {
        for (int i = from; i < to; i++) {
          out[i] = (float) Math.sqrt(x[i]);
        }
      }
      case EXP -> cpu.arithmetic().exp(x, out, from, to);
    }
  }

  /** Copies out a run of an array that is repeated to fill a larger shape. */
  private static void repeat(Array array, Shape filled, int from, int length, float[] run) {
    float[] data = array.data();
    if (data.length == filled.size()) {
      System.arraycopy(data, from, run, 0, length);
      return;
    }
    if (data.length == 1) {
      Arrays.fill(run, 0, length, data[0]);
      return;
    }
    int columns = filled.columns();
    int row = from / columns;
    int column = from % columns;
    for (int done = 0; done < length; row++) {
      int count = Math.min(columns - column, length - done);
      int source = repeatedRow(array.shape(), filled, row);
      if (array.shape().columns() == columns) {
        System.arraycopy(data, source * columns + column, run, done, count);
      } else {
        Arrays.fill(run, done, done + count, data[source]);
      }
      done += count;
      column = 0;
    }
  }

  private static int repeatedRow(Shape shape, Shape filled, int row) {
    if (shape.rows() == filled.rows()) {
      return row;
    }
    int source = 0;
    int step = 1;
    int rest = row;
    for (int axis = shape.rank() - 2; axis >= 0; axis--) {
      source += shape.extent(axis) == 1 ? 0 : step * (rest % filled.extent(axis));
      step *= shape.extent(axis);
      rest /= filled.extent(axis);
    }
    return source;
  }
}
