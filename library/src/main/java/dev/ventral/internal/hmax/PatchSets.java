package dev.ventral.internal.hmax;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.internal.io.matlab.MatlabFile;
import dev.ventral.internal.io.matlab.MatlabValue.Cells;
import dev.ventral.internal.io.matlab.MatlabValue.Numeric;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Reads the prototypes that MATLAB's HMAX saves: a cell array with one matrix for each size, whose
 * columns are side × side × orientations patches in column-major order.
 */
final class PatchSets {
  private static final List<String> USUAL_NAMES = List.of("patches", "cPatches");

  private PatchSets() {}

  /** Returns the sets {@code [count, side, side, channels]} in the file's order. */
  static List<Array> read(Path file, int channels) {
    Map<String, List<Numeric>> cells = new TreeMap<>();
    try {
      MatlabFile.read(file)
          .forEach(
              (name, value) -> {
                if (value instanceof Cells cell
                    && cell.elements().stream().allMatch(Numeric.class::isInstance)) {
                  cells.put(name, cell.elements().stream().map(Numeric.class::cast).toList());
                }
              });
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    List<Array> sets =
        choose(file, cells).stream()
            .filter(matrix -> matrix.rows() > 0)
            .map(matrix -> toSet(file, matrix, channels))
            .toList();
    if (sets.isEmpty()) {
      throw new IllegalArgumentException(
          "%s holds no patches; every matrix in its cell array is empty".formatted(file));
    }
    return sets;
  }

  private static List<Numeric> choose(Path file, Map<String, List<Numeric>> cells) {
    Map<String, List<Numeric>> candidates = new TreeMap<>(cells);
    if (USUAL_NAMES.stream().anyMatch(cells::containsKey)) {
      candidates.keySet().retainAll(USUAL_NAMES);
    }
    if (candidates.size() != 1) {
      throw new IllegalArgumentException(
          "%s holds %s; save one, with a matrix for each patch size, as 'patches'"
              .formatted(
                  file,
                  candidates.isEmpty()
                      ? "no cell array of numeric matrices"
                      : "the cell arrays " + candidates.keySet()));
    }
    return candidates.values().iterator().next();
  }

  /** Reorders columns that hold patches with their row innermost and their channel outermost. */
  private static Array toSet(Path file, Numeric patches, int channels) {
    int length = patches.rows();
    int side = (int) Math.round(Math.sqrt((double) length / channels));
    if (side * side * channels != length) {
      throw new IllegalArgumentException(
          ("%s has a matrix of %d rows and %d columns, but each column must be a patch of n × n × %d values;"
                  + " transpose it, or set channels to its count of orientations")
              .formatted(file, length, patches.columns(), channels));
    }
    Array set = Array.zeros(Shape.of(patches.columns(), side, side, channels));
    for (int at = 0; at < set.data().length; at++) {
      int cell = at % length / channels;
      float value =
          (float)
              patches.get((at % channels * side + cell % side) * side + cell / side, at / length);
      if (!Float.isFinite(value)) {
        throw new IllegalArgumentException(
            "%s has %s in column %d of its patches of side %d; remove that column"
                .formatted(file, value, at / length + 1, side));
      }
      set.data()[at] = value;
    }
    return set;
  }
}
