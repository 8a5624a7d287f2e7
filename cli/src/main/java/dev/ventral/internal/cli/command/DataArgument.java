package dev.ventral.internal.cli.command;

import dev.ventral.dataset.Dataset;
import dev.ventral.job.Job;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The images that a command works on. */
final class DataArgument {
  static final String HELP =
      "Images, a folder (its subfolders are the classes), a CSV list of paths and labels, or an .npy stack.";

  @Parameters(paramLabel = "DATA", arity = "1..*", description = HELP)
  List<Path> paths = new ArrayList<>();

  @Mixin final LabelFlags labels = new LabelFlags();

  Dataset read(Job job) {
    return labels.read(paths, job);
  }

  Dataset readUnlabelled(Job job) {
    return labels.readUnlabelled(paths, job);
  }
}
