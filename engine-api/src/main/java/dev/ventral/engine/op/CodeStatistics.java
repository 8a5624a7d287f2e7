package dev.ventral.engine.op;

import dev.ventral.engine.Op;
import dev.ventral.engine.Shape;
import java.util.List;

/**
 * Sums what a dictionary update needs to know about coded signals.
 *
 * <p>Takes signals Y {@code [n, length]} and their sparse codes X {@code [n, m]}. Gives XᵀX {@code
 * [m, m]}, XᵀY {@code [m, length]}, and how many signals use each atom {@code [m, 1]}.
 */
public record CodeStatistics() implements Op {
  @Override
  public List<Shape> outputShapes(List<Shape> inputs) {
    Checks.count(this, inputs, 2);
    Shape signals = inputs.get(0);
    Shape codes = inputs.get(1);
    Checks.require(
        signals.rows() == codes.rows(),
        () -> "signals %s and codes %s differ in rows".formatted(signals, codes));
    int atoms = codes.columns();
    return List.of(Shape.of(atoms, atoms), Shape.of(atoms, signals.columns()), Shape.of(atoms, 1));
  }

  @Override
  public int outputCount() {
    return 3;
  }
}
