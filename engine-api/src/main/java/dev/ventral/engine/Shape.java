package dev.ventral.engine;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The extents of an array, outermost first.
 *
 * <p>A matrix is {@code [rows, columns]} and a map is {@code [height, width, channels]}. Any array
 * can be read as a matrix whose columns are its last axis.
 */
public final class Shape {
  private final int[] extents;

  private Shape(int[] extents) {
    this.extents = extents;
  }

  /** Returns the shape with these extents: at least one, and none negative. */
  public static Shape of(int... extents) {
    if (extents.length == 0 || Arrays.stream(extents).anyMatch(extent -> extent < 0)) {
      throw new IllegalArgumentException(
          "a shape needs one or more extents of at least 0, not " + Arrays.toString(extents));
    }
    return new Shape(extents.clone());
  }

  /** Returns the shape of one or more arrays joined along their first axis. */
  public static Shape stacked(List<Shape> shapes) {
    if (shapes.stream().map(shape -> shape.withFirst(1)).distinct().count() != 1) {
      throw new IllegalArgumentException(
          "only the first extents of stacked arrays may differ, unlike in " + shapes);
    }
    return shapes
        .get(0)
        .withFirst(Math.toIntExact(shapes.stream().mapToLong(shape -> shape.extent(0)).sum()));
  }

  /** Returns the number of axes. */
  public int rank() {
    return extents.length;
  }

  /** Returns the extent of one axis. */
  public int extent(int axis) {
    return extents[axis];
  }

  /** Returns a copy of all the extents. */
  public int[] extents() {
    return extents.clone();
  }

  /** Returns the product of all extents but the last: a matrix's rows, or a map's positions. */
  public int rows() {
    int rows = 1;
    for (int axis = 0; axis < extents.length - 1; axis++) {
      rows = Math.multiplyExact(rows, extents[axis]);
    }
    return rows;
  }

  /** Returns the last extent: a matrix's columns, or a map's channels. */
  public int columns() {
    return extents[extents.length - 1];
  }

  /** Returns the number of elements. */
  public long size() {
    return (long) rows() * columns();
  }

  /** Returns this shape with another last extent. */
  public Shape withColumns(int columns) {
    int[] changed = extents();
    changed[changed.length - 1] = columns;
    return of(changed);
  }

  private Shape withFirst(int extent) {
    int[] changed = extents();
    changed[0] = extent;
    return of(changed);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Shape shape && Arrays.equals(extents, shape.extents);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(extents);
  }

  @Override
  public String toString() {
    return Arrays.toString(extents);
  }
}
