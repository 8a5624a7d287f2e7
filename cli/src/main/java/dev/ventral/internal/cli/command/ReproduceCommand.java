package dev.ventral.internal.cli.command;

import dev.ventral.internal.cli.report.FindingsReport;
import dev.ventral.internal.cli.terminal.ComparisonTable;
import dev.ventral.internal.cli.terminal.Console;
import dev.ventral.internal.cli.terminal.Json;
import dev.ventral.internal.cli.terminal.SettingsHelp;
import dev.ventral.internal.cli.terminal.Text;
import dev.ventral.job.Job;
import dev.ventral.layer.Settings;
import dev.ventral.model.Experiment;
import dev.ventral.model.Findings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "reproduce",
    description = {
      "Run a published experiment, beside the published figures.",
      "With no NAME, list the experiments and their settings."
    })
public final class ReproduceCommand extends Subcommand {
  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "NAME",
      completionCandidates = CompletionNames.Experiments.class,
      description = "The experiment.")
  @Nullable String name;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "DATA",
      description = "The folder of its data set, in the official layout.")
  @Nullable Path data;

  @Option(
      names = "--set",
      paramLabel = "NAME.key=value",
      order = 0,
      description = "Change a setting of the experiment. Repeatable.")
  List<String> assignments = new ArrayList<>();

  @Mixin final ImageFlags flags = new ImageFlags();
  @Mixin final ReportFlag report = new ReportFlag();

  @Override
  public void run(Console console) throws IOException {
    if (name == null) {
      List<SettingsHelp> all =
          Experiment.all().stream()
              .map(
                  each ->
                      new SettingsHelp(each.name(), each.description(), each.settings(), Map.of()))
              .toList();
      answer(
          console,
          new Json().put("experiments", all.stream().map(SettingsHelp::json).toList()),
          all.stream().map(SettingsHelp::text).collect(Collectors.joining("\n")));
      return;
    }
    Experiment experiment = Experiment.named(name);
    Settings settings = settings(experiment);
    if (data == null || !Files.exists(data)) {
      throw new IllegalArgumentException(
          "%sname the folder of the data set after %s; 'ventral download' fetches one"
              .formatted(data == null ? "" : data + " does not exist; ", name));
    }
    Job job = flags.job(console);
    report.check();
    long start = System.nanoTime();
    Findings findings = experiment.run(data, settings, job);
    double seconds = secondsSince(start);
    String conditions =
        Text.format("Seed %d; took %s on %s.", job.seed(), Text.duration(seconds), job.engine());
    answer(
        console,
        new Json()
            .put(
                "rows", findings.tables().stream().flatMap(table -> table.rows().stream()).toList())
            .put("notes", findings.notes())
            .put("settings", settings.asMap())
            .put("seconds", seconds)
            .put("engine", job.engine())
            .put("skipped", console.skippedFiles()),
        summary(findings) + conditions + "\n");
    report.write(console, () -> FindingsReport.of(experiment, settings, findings, conditions));
  }

  private Settings settings(Experiment experiment) {
    String prefix = experiment.name() + ".";
    Map<String, String> given = new HashMap<>();
    for (String assignment : assignments) {
      String[] sides = assignment.split("=", 2);
      if (sides.length < 2 || !sides[0].strip().startsWith(prefix)) {
        throw new IllegalArgumentException(
            "'%s' is not a setting of this experiment; write %skey=value, with a key that 'ventral reproduce' lists"
                .formatted(assignment, prefix));
      }
      given.put(sides[0].strip().substring(prefix.length()), sides[1].strip());
    }
    return Settings.of(experiment.name(), experiment.settings(), given);
  }

  private static String summary(Findings findings) {
    StringBuilder text = new StringBuilder();
    for (Findings.Table table : findings.tables()) {
      text.append(table.title())
          .append('\n')
          .append(Text.table(ComparisonTable.cells(table)))
          .append('\n');
    }
    findings.notes().forEach(note -> text.append(note).append('\n'));
    return text.toString();
  }
}
