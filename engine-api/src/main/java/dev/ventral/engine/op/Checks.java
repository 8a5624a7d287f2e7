package dev.ventral.engine.op;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Shape;
import java.util.List;
import java.util.function.Supplier;

/** Argument checks that operations share. */
final class Checks {
  private Checks() {}

  static void require(boolean holds, Supplier<String> message) {
    if (!holds) {
      throw new IllegalArgumentException(message.get());
    }
  }

  static void count(Op op, List<Shape> inputs, int count) {
    require(
        inputs.size() == count,
        () -> "%s takes %d input(s), not %d".formatted(op, count, inputs.size()));
  }

  static Shape only(Op op, List<Shape> inputs) {
    count(op, inputs, 1);
    return inputs.get(0);
  }

  static Shape map(Object user, Shape shape) {
    require(
        shape.rank() == 3,
        () -> "%s takes a map [height, width, channels], not %s".formatted(user, shape));
    return shape;
  }

  static Shape grayImage(Op op, List<Shape> inputs) {
    Shape image = map(op, only(op, inputs));
    require(image.columns() == 1, () -> "%s takes one gray channel, not %s".formatted(op, image));
    return image;
  }

  static void matrix(String name, Array rows) {
    require(
        rows.shape().rank() == 2 && rows.shape().size() > 0,
        () ->
            "%s must be the rows of a matrix that is not empty, not %s"
                .formatted(name, rows.shape()));
  }

  static void unitRows(String noun, Array rows) {
    for (int row = 0; row < rows.shape().rows(); row++) {
      double squares = 0;
      for (float value : rows.row(row)) {
        squares += (double) value * value;
      }
      if (!(Math.abs(squares - 1) < 1e-4)) {
        throw new IllegalArgumentException(
            "%s %d has norm %s; divide each by its norm, as the operation Normalize does"
                .formatted(noun, row, (float) Math.sqrt(squares)));
      }
    }
  }

  /** Returns the shape of the windows of an input, which must be as long as the given rows. */
  static Shape windowsLike(String name, Array rows, Window window, Shape input) {
    Shape windows = window.over(input);
    require(
        windows.columns() == rows.shape().columns(),
        () ->
            "the %s have length %d, but windows of side %d over %s have length %d"
                .formatted(name, rows.shape().columns(), window.side(), input, windows.columns()));
    return windows;
  }
}
