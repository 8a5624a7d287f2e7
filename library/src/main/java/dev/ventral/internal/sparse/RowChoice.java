package dev.ventral.internal.sparse;

import dev.ventral.engine.Array;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.GatherAt;
import dev.ventral.engine.op.Window;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Picks rows out of chunks {@code [n, 1, length]} on their engine. That shape makes a chunk a map
 * of one column, whose rows are its windows.
 */
final class RowChoice {
  private static final GatherAt PICK = new GatherAt(Window.POINT, Conditioning.NONE);

  private final Scope scope;
  private final int[] indices;
  private @Nullable Tensor found;

  /** Starts to look for some rows, which are numbered through all the chunks. */
  RowChoice(Scope scope, int[] indices) {
    this.scope = scope;
    this.indices = indices;
  }

  /** Returns {@code [rows.length, length]}: those rows of a chunk, and zeros for a negative one. */
  static Tensor matrix(Scope scope, Tensor chunk, int[] rows) {
    try (Tensor positions = scope.upload(positions(rows))) {
      return scope.apply(PICK, chunk, positions);
    }
  }

  /** Returns whether any row is wanted from {@code first} up to but not including {@code end}. */
  boolean wantsAny(int first, int end) {
    return Arrays.stream(indices).anyMatch(index -> index >= first && index < end);
  }

  /** Takes the wanted rows of a chunk that starts at row {@code first}. */
  void takeFrom(Tensor chunk, int first) {
    // Rows of other chunks lie off this one's grid, and so add zeros.
    int[] rows = Arrays.stream(indices).map(index -> index - first).toArray();
    try (Tensor positions = scope.upload(positions(rows).reshape(rows.length, 1, 2))) {
      found = Workspace.accumulate(scope, found, scope.apply(PICK, chunk, positions));
    }
  }

  /** Returns the rows {@code [count, 1, length]}, which the caller closes. */
  Tensor rows() {
    return Objects.requireNonNull(found);
  }

  private static Array positions(int[] rows) {
    Array positions = Array.zeros(Shape.of(rows.length, 2));
    for (int i = 0; i < rows.length; i++) {
      positions.data()[2 * i] = rows[i];
    }
    return positions;
  }
}
