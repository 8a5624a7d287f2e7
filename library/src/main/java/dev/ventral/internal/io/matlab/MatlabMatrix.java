package dev.ventral.internal.io.matlab;

import dev.ventral.internal.io.CsvReader;
import dev.ventral.internal.io.FileNames;
import dev.ventral.internal.io.NpyHeader;
import dev.ventral.internal.io.NpyType;
import dev.ventral.internal.io.matlab.MatlabValue.Numeric;
import dev.ventral.internal.io.matlab.MatlabValue.Other;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes one matrix out of a MAT-file. */
public final class MatlabMatrix {
  private MatlabMatrix() {}

  /**
   * Writes the matrix as float64 columns, and returns what describes them.
   *
   * @param variable its name, or null for the only matrix that is more than a scalar
   */
  public static NpyHeader convert(Path file, @Nullable String variable, DataOutputStream out)
      throws IOException {
    Map<String, MatlabValue> variables = MatlabFile.read(file);
    String name = variable == null ? soleMatrix(file, variables) : variable;
    MatlabValue value = variables.get(name);
    if (value == null) {
      throw refusal(file, "it has no variable " + CsvReader.quote(name), variables);
    }
    if (!(value instanceof Numeric matrix)) {
      throw new IllegalArgumentException(
          "cannot read %s: %s is %s; save a real matrix of two dimensions"
              .formatted(
                  FileNames.text(file),
                  CsvReader.quote(name),
                  value instanceof Other other ? other.description() : "a cell array"));
    }
    for (int column = 0; column < matrix.columns(); column++) {
      for (int row = 0; row < matrix.rows(); row++) {
        out.writeDouble(matrix.get(row, column));
      }
    }
    return new NpyHeader(
        NpyType.JAVA_DOUBLE, true, List.of((long) matrix.rows(), (long) matrix.columns()), 0);
  }

  private static String soleMatrix(Path file, Map<String, MatlabValue> variables) {
    List<String> names =
        variables.keySet().stream()
            .filter(
                name ->
                    variables.size() == 1
                        || (variables.get(name) instanceof Numeric matrix
                            && (long) matrix.rows() * matrix.columns() > 1))
            .toList();
    if (names.size() != 1) {
      throw refusal(file, "it holds %d matrices".formatted(names.size()), variables);
    }
    return names.get(0);
  }

  private static IllegalArgumentException refusal(
      Path file, String problem, Map<String, MatlabValue> variables) {
    return new IllegalArgumentException(
        "cannot read %s: %s; give --variable one of the names [%s]"
            .formatted(
                FileNames.text(file), problem, CsvReader.quote(List.copyOf(variables.keySet()))));
  }
}
