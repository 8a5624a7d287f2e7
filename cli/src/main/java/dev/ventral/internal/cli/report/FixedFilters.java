package dev.ventral.internal.cli.report;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.op.Correlate;
import dev.ventral.engine.op.FilterBank;
import dev.ventral.layer.LayerType;
import dev.ventral.model.Recipe;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds a layer's Gabor filters. No model stores them, so they come from its operations. */
public final class FixedFilters {
  private static final Set<String> TYPES = Set.of("gabor", "slf-c1", "v1like");

  /** A plan that is only looked at. */
  private record Unprepared(Op op) implements Plan {
    @Override
    public void close() {}
  }

  private FixedFilters() {}

  /** Returns banks {@code [filters, side, side, 1]}; none for a layer of another type. */
  public static List<Array> of(Recipe.Step layer) {
    List<Array> banks = new ArrayList<>();
    for (LayerType type : Recipe.layerTypes()) {
      if (type.name().equals(layer.type()) && TYPES.contains(type.name())) {
        type.create(layer.settings())
            .open(
                Map.of(),
                op -> {
                  banks.addAll(filtersOf(op));
                  return new Unprepared(op);
                });
      }
    }
    return banks;
  }

  private static List<Array> filtersOf(Op op) {
    if (op instanceof FilterBank bank) {
      return bank.scales().stream()
          .map(filters -> squares(filters, filters.shape().columns()))
          .toList();
    }
    if (op instanceof Correlate correlate && correlate.window().side() > 1) {
      return List.of(squares(correlate.filters(), correlate.window().side()));
    }
    return List.of();
  }

  private static Array squares(Array filters, int side) {
    return filters.reshape(filters.data().length / (side * side), side, side, 1);
  }
}
