package dev.ventral.internal.cli.command;

import dev.ventral.dataset.Dataset;
import dev.ventral.internal.cli.terminal.Console;
import dev.ventral.internal.cli.terminal.Json;
import dev.ventral.internal.cli.terminal.Text;
import dev.ventral.job.Job;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "scan",
    description = "Show what would be read: classes, counts, and files skipped.")
public final class ScanCommand extends Subcommand {
  @Mixin final DataArgument data = new DataArgument();

  @Option(names = "--strict", order = 0, description = "Fail if any file would be skipped.")
  boolean strict;

  @Option(
      names = "--threads",
      paramLabel = "N",
      order = 1,
      description = "The threads that decode (default: every processor).")
  int threads = Runtime.getRuntime().availableProcessors();

  @Override
  public void run(Console console) {
    Job job =
        Job.defaults()
            .withThreads(threads)
            .withListener(console)
            .withCancellation(console::cancelled);
    Dataset images = data.labels.list(data.paths).verified(job);
    Map<String, Long> classes =
        images.entries().stream()
            .map(Dataset.Entry::label)
            .filter(Objects::nonNull)
            .collect(Collectors.groupingBy(label -> label, TreeMap::new, Collectors.counting()));
    long unlabelled = images.entries().stream().filter(entry -> entry.label() == null).count();
    answer(
        console,
        new Json()
            .put("images", images.size())
            .put("classes", classes)
            .put("unlabelled", unlabelled)
            .put("skipped", images.skipped()),
        summary(images, classes, unlabelled));
    if (strict && !images.skipped().isEmpty()) {
      job.withStrict(true).skip(images.skipped().get(0));
    }
  }

  private static String summary(Dataset images, Map<String, Long> classes, long unlabelled) {
    List<List<String>> counts = new ArrayList<>();
    classes.forEach((label, count) -> counts.add(List.of(Text.format("%,7d", count), label)));
    if (unlabelled > 0) {
      counts.add(List.of(Text.format("%,7d", unlabelled), "(no label)"));
    }
    return Text.table(counts)
        + images.skipped().stream()
            .map(
                file ->
                    Text.printable("skipped %s: %s".formatted(file.path(), file.reason())) + "\n")
            .collect(Collectors.joining())
        + "%s in %s; %s skipped.\n"
            .formatted(
                Text.count(images.size(), "image"),
                Text.count(classes.size(), "class"),
                Text.count(images.skipped().size(), "file"));
  }
}
