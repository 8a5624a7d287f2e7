package dev.ventral.internal.cli.report;

import dev.ventral.internal.cli.terminal.ComparisonTable;
import dev.ventral.layer.Settings;
import dev.ventral.model.Experiment;
import dev.ventral.model.Findings;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The page of a reproduced experiment. */
public final class FindingsReport {
  /** Figures further apart than this factor are taken to be in different units. */
  private static final double WIDEST_RATIO = 20;

  private FindingsReport() {}

  public static Page of(
      Experiment experiment, Settings settings, Findings findings, String conditions) {
    Page page =
        new Page(experiment.name()).paragraph(experiment.description()).paragraph(conditions);
    findings.notes().forEach(page::paragraph);
    for (Findings.Table table : findings.tables()) {
      page.section(table.title()).table(ComparisonTable.cells(table));
      List<Findings.Row> both =
          table.rows().stream()
              .filter(row -> row.measured() != null && row.published() != null)
              .toList();
      if (shareAnAxis(both)) {
        page.charts(List.of(Charts.comparison(both)));
      }
    }
    if (!findings.charts().isEmpty()) {
      page.section("Curves").charts(findings.charts().stream().map(Charts::lines).toList());
    }
    if (!findings.dictionaries().isEmpty()) {
      page.section("Dictionaries")
          .tiles(
              findings.dictionaries().stream()
                  .map(
                      tiles ->
                          AtomFigures.sheet(
                              tiles.atoms(), findings.dictionaries().size() > 1, tiles.title()))
                  .toList());
    }
    return page.section("Settings")
        .code(
            settings.asMap().entrySet().stream()
                .map(
                    setting ->
                        "%s.%s=%s"
                            .formatted(experiment.name(), setting.getKey(), setting.getValue()))
                .collect(Collectors.joining("\n")));
  }

  private static boolean shareAnAxis(List<Findings.Row> rows) {
    List<Double> published =
        rows.stream().flatMap(row -> Stream.ofNullable(row.published())).toList();
    return !published.isEmpty()
        && Collections.max(published) <= WIDEST_RATIO * Collections.min(published);
  }
}
