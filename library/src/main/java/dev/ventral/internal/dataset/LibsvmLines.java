package dev.ventral.internal.dataset;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes rows in LIBSVM's text format, whose labels must be numbers. */
public final class LibsvmLines {
  private final Map<String, String> numbers = new HashMap<>();

  /**
   * Numbers the classes. Counting among the model's labels gives the training and test files the
   * same numbers, even if one of them lacks a class.
   */
  public LibsvmLines(List<String> classes, List<String> modelLabels) {
    List<String> known = modelLabels.containsAll(classes) ? modelLabels : classes;
    boolean whole = known.stream().allMatch(label -> label.matches("0|-?[1-9]\\d{0,8}"));
    for (int i = 0; i < known.size(); i++) {
      numbers.put(known.get(i), whole ? known.get(i) : Integer.toString(i + 1));
    }
  }

  /** Writes one row. Its last value is written even if zero, so that readers learn the length. */
  public void write(@Nullable String label, float[] values, OutputStream out) throws IOException {
    StringBuilder line = new StringBuilder(numbers.getOrDefault(label, "0"));
    for (int i = 0; i < values.length; i++) {
      if (values[i] != 0 || i == values.length - 1) {
        line.append(' ').append(i + 1).append(':').append(values[i]);
      }
    }
    out.write(line.append('\n').toString().getBytes(StandardCharsets.US_ASCII));
  }
}
