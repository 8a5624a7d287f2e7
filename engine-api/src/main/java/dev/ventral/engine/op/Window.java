package dev.ventral.engine.op;

import dev.ventral.engine.Shape;

/**
 * A square that slides over a map, from the top left.
 *
 * <p>Its contents are read as one vector: row by row, with channels innermost. Padding is zero.
 *
 * @param side the square's side, in positions
 * @param stride the step between neighbouring windows
 * @param padBefore rows and columns added above and to the left
 * @param padAfter rows and columns added below and to the right
 */
public record Window(int side, int stride, int padBefore, int padAfter) {
  /** Each position alone. This window also fits a matrix, whose rows are its positions. */
  public static final Window POINT = of(1, 1);

  /** Checks that every window holds some of the map. */
  public Window {
    if (side < 1
        || stride < 1
        || Math.min(padBefore, padAfter) < 0
        || Math.max(padBefore, padAfter) >= side) {
      throw new IllegalArgumentException(
          "side %d, stride %d and padding %d, %d make no window; side and stride start at 1, and padding is below the side"
              .formatted(side, stride, padBefore, padAfter));
    }
  }

  /** Returns the window that stays wholly inside the map. */
  public static Window of(int side, int stride) {
    return new Window(side, stride, 0, 0);
  }

  /** Returns this window with another step. */
  public Window withStride(int stride) {
    return new Window(side, stride, padBefore, padAfter);
  }

  /** Returns this window padded so that, at a stride of 1, there is one for every position. */
  public Window padded() {
    return new Window(side, stride, (side - 1) / 2, side / 2);
  }

  /** Returns how many windows fit along an axis; 0 if it is empty or too short. */
  public int count(int extent) {
    int room = extent + padBefore + padAfter - side;
    return room < 0 || extent == 0 ? 0 : room / stride + 1;
  }

  /** Returns the shape of all the windows of an input: {@code [down, across, length]}. */
  public Shape over(Shape input) {
    if (equals(POINT)) {
      return input;
    }
    Checks.map(this, input);
    return Shape.of(
        count(input.extent(0)),
        count(input.extent(1)),
        Math.multiplyExact(side * side, input.columns()));
  }
}
