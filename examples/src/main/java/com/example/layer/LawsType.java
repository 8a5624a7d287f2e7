package com.example.layer;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.Correlate;
import dev.ventral.engine.op.Normalize;
import dev.ventral.engine.op.Pool;
import dev.ventral.engine.op.Reduction;
import dev.ventral.engine.op.Unary;
import dev.ventral.engine.op.Window;
import dev.ventral.layer.Drawable;
import dev.ventral.layer.Figure;
import dev.ventral.layer.Layer;
import dev.ventral.layer.LayerType;
import dev.ventral.layer.Local;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import dev.ventral.layer.Transform;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The layer type {@code laws}: at each cell, how strongly eight small texture masks respond (Laws
 * 1980), as a unit vector. It is listed in {@code META-INF/services/dev.ventral.layer.LayerType},
 * and is made of the engine's operations, so it runs on any engine.
 */
public final class LawsType implements LayerType {
  private static final Setting<List<Integer>> CELLS =
      Setting.integers(
          "cells", List.of(4, 8), 2, 64, "for each part, the side of a cell in pixels");

  /** Level, edge and spot. A mask is the outer product of two. */
  private static final float[][] PROFILES = {{1, 2, 1}, {-1, 0, 1}, {-1, 2, -1}};

  @Override
  public String name() {
    return "laws";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(CELLS);
  }

  @Override
  public Layer create(Settings settings) {
    return new Laws(settings.get(CELLS));
  }

  /** Being {@link Local} lets a model explain its labels, and {@link Drawable} fills reports. */
  private record Laws(List<Integer> cells) implements Layer, Local, Drawable {
    @Override
    public Transform open(Map<String, Array> learned, Function<Op, Plan> planner) {
      Plan filter = planner.apply(new Correlate(masks(), Window.of(3, 1), Conditioning.NONE));
      List<Plan> pools =
          cells.stream()
              .map(side -> planner.apply(new Pool(Window.of(side, side / 2), Reduction.SUM)))
              .toList();
      return (scope, inputs) -> {
        Tensor energy = scope.apply(Unary.ABS, scope.apply(filter, inputs.get(0).only()));
        return Parts.numbered(
            "scale",
            pools.stream()
                .map(pool -> scope.apply(new Normalize(), scope.apply(pool, energy)))
                .toList());
      };
    }

    /** The masks reach one pixel past each edge of a cell. */
    @Override
    public Window window(int part) {
      return Window.of(cells.get(part) + 2, cells.get(part) / 2);
    }

    @Override
    public List<Figure> figures(Context context) {
      return List.of(new Figure.Sheet("Laws' texture masks", masks().reshape(8, 3, 3, 1)));
    }
  }

  /** Returns every mask but level by level, which sees only brightness. */
  private static Array masks() {
    float[][] masks = new float[8][9];
    for (int mask = 1; mask < 9; mask++) {
      for (int at = 0; at < 9; at++) {
        masks[mask - 1][at] = PROFILES[mask / 3][at / 3] * PROFILES[mask % 3][at % 3];
      }
    }
    return Array.ofRows(masks);
  }
}
