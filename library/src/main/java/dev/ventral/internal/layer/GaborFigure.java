package dev.ventral.internal.layer;

import dev.ventral.engine.Array;
import dev.ventral.layer.Figure;
import java.util.List;

/** Draws Gabor filters, for the layers that have them. */
public final class GaborFigure {
  private GaborFigure() {}

  /** Draws banks {@code [filters, side, side]}. */
  public static Figure of(List<Array> banks) {
    return new Figure.Gallery(
        "Gabor filters, which are fixed. Gray is zero.",
        Figure.Style.SIGNED,
        banks.stream()
            .map(
                bank -> {
                  int side = bank.shape().columns();
                  return Figure.Group.of(
                      "%d × %1$d pixels".formatted(side),
                      bank.reshape(bank.shape().extent(0), side, side, 1));
                })
            .toList());
  }
}
