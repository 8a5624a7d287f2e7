package dev.ventral.internal.reference;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.MatMul;
import dev.ventral.engine.op.Reduce;
import dev.ventral.engine.op.Reduction;
import java.util.Arrays;
import java.util.List;

/** Operations that read their inputs as matrices. */
final class Matrices {
  private Matrices() {}

  static void multiply(MatMul op, List<Array> inputs, Array product) {
    double[][] left = op.transposeLeft() ? columns(inputs.get(0)) : Vectors.rows(inputs.get(0));
    double[][] right = op.transposeRight() ? Vectors.rows(inputs.get(1)) : columns(inputs.get(1));
    for (int row = 0; row < left.length; row++) {
      Vectors.store(Vectors.dots(right, left[row]), product, row);
    }
  }

  static void reduce(Reduce op, List<Array> inputs, Array output) {
    Reduction reduction = op.reduction();
    double[][] lines =
        op.axis() == Reduce.Axis.ROWS ? columns(inputs.get(0)) : Vectors.rows(inputs.get(0));
    for (int line = 0; line < lines.length; line++) {
      output.data()[line] =
          (float)
              Arrays.stream(lines[line])
                  .reduce(Vectors.identity(reduction), (x, y) -> Vectors.combine(reduction, x, y));
    }
  }

  static void normalize(Array input, Array output) {
    for (int row = 0; row < input.shape().rows(); row++) {
      Vectors.store(Vectors.unit(Vectors.row(input, row)), output, row);
    }
  }

  /** Cuts each input into the same number of rows, and puts matching rows side by side. */
  static void join(List<Array> inputs, int rows, Array output) {
    int at = 0;
    for (int row = 0; row < rows; row++) {
      for (Array input : inputs) {
        int length = input.data().length / rows;
        System.arraycopy(input.data(), row * length, output.data(), at, length);
        at += length;
      }
    }
  }

  static List<Array> codeStatistics(List<HostArray> inputs, List<Shape> shapes) {
    Array signals = inputs.get(0).dense();
    Array codes = inputs.get(1).dense();
    List<Array> outputs = shapes.stream().map(Array::zeros).toList();
    multiply(MatMul.COLUMNS_BY_COLUMNS, List.of(codes, codes), outputs.get(0));
    multiply(MatMul.COLUMNS_BY_COLUMNS, List.of(codes, signals), outputs.get(1));
    double[][] byAtom = columns(codes);
    for (int atom = 0; atom < byAtom.length; atom++) {
      outputs.get(2).data()[atom] = (float) Arrays.stream(byAtom[atom]).filter(x -> x != 0).count();
    }
    return outputs;
  }

  private static double[][] columns(Array matrix) {
    double[][] columns = new double[matrix.shape().columns()][matrix.shape().rows()];
    for (int column = 0; column < columns.length; column++) {
      for (int row = 0; row < columns[column].length; row++) {
        columns[column][row] = matrix.get(row, column);
      }
    }
    return columns;
  }
}
