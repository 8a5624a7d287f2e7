package dev.ventral.internal.cli.command;

import dev.ventral.dataset.Dataset;
import dev.ventral.dataset.Labeling;
import dev.ventral.internal.cli.file.InputFiles;
import dev.ventral.job.Job;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the labels of lists and folders are. */
final class LabelFlags {
  @Option(
      names = "--label-column",
      paramLabel = "NAME",
      order = 38,
      description = "The column of a list that holds the labels, by name or number.")
  @Nullable String column;

  @Option(
      names = "--label-level",
      paramLabel = "N",
      order = 39,
      description = "The level of subfolders that names the classes: 1 is the first.")
  @Nullable Integer level;

  /** Lists images, and reports nothing yet. */
  Dataset list(List<Path> data) {
    return InputFiles.open(() -> Dataset.read(labeling(), data.toArray(Path[]::new)));
  }

  /** Lists images, of which there must be some, and reports at once the files left out. */
  Dataset read(List<Path> data, Job job) {
    return InputFiles.nonEmpty(list(data), data, job);
  }

  /** Does the same for work that uses no labels, and so is not held up by a doubt about them. */
  Dataset readUnlabelled(List<Path> data, Job job) {
    if (column != null || level != null) {
      return read(data, job);
    }
    return InputFiles.nonEmpty(
        InputFiles.open(() -> Dataset.read(Labeling.none(), data.toArray(Path[]::new))), data, job);
  }

  /** Does the same for a list that picks images out of a folder of classes. */
  Dataset readList(Path list, Path root, Job job) {
    return InputFiles.nonEmpty(
        InputFiles.open(() -> Dataset.readList(labeling(), list, root)), List.of(list), job);
  }

  private Labeling labeling() {
    Labeling labeling = Labeling.automatic();
    labeling = column == null ? labeling : labeling.withLabelColumn(column);
    return level == null ? labeling : labeling.withLabelLevel(level);
  }
}
