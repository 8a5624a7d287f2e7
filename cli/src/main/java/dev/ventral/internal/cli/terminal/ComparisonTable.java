package dev.ventral.internal.cli.terminal;

import dev.ventral.model.Findings;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** Measured and published figures, side by side. */
public final class ComparisonTable {
  private ComparisonTable() {}

  /** Returns a header and the table's rows. A published figure keeps the digits it was given. */
  public static List<List<String>> cells(Findings.Table table) {
    List<List<String>> cells = new ArrayList<>();
    cells.add(List.of("", "measured", "all images", "published"));
    for (Findings.Row row : table.rows()) {
      Double overall = row.overall();
      Double published = row.published();
      cells.add(
          List.of(
              row.name(),
              measured(row),
              overall == null ? "-" : Text.format("%.1f", overall),
              published == null ? "-" : BigDecimal.valueOf(published).toPlainString()));
    }
    if (table.rows().stream().allMatch(row -> row.overall() == null)) {
      cells.replaceAll(row -> List.of(row.get(0), row.get(1), row.get(3)));
    }
    return cells;
  }

  private static String measured(Findings.Row row) {
    Double measured = row.measured();
    if (measured == null) {
      return "-";
    }
    String pattern = Math.abs(measured) < 1 && measured != 0 ? "%.4f" : "%.1f";
    Double deviation = row.deviation();
    return Text.format(pattern, measured)
        + (deviation == null ? "" : " ± " + Text.format(pattern, deviation));
  }
}
