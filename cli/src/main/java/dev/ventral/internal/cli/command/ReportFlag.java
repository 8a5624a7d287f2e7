package dev.ventral.internal.cli.command;

import dev.ventral.internal.cli.file.OutputFiles;
import dev.ventral.internal.cli.report.Page;
import dev.ventral.internal.cli.terminal.Console;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Asks for a report. */
final class ReportFlag {
  @Option(
      names = "--report",
      paramLabel = "DIR",
      order = 30,
      description = "Write DIR/index.html, a report that needs no other file.")
  @Nullable Path folder;

  /** Refuses, before the work, a report that could not be written after it. */
  void check() {
    if (folder != null) {
      Page.placeIn(folder);
    }
  }

  /** Writes the report, if one was asked for. */
  void write(Console console, Supplier<Page> report) throws IOException {
    if (folder != null) {
      Path file = Page.placeIn(folder);
      OutputFiles.write(file, report.get().html());
      console.note("Report: " + file);
    }
  }
}
