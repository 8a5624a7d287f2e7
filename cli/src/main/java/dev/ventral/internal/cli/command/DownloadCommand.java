package dev.ventral.internal.cli.command;

import dev.ventral.dataset.Benchmarks;
import dev.ventral.internal.cli.file.OutputFiles;
import dev.ventral.internal.cli.terminal.Console;
import dev.ventral.internal.cli.terminal.Json;
import dev.ventral.job.Job;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "download", description = "Fetch, verify and unpack a benchmark set.")
public final class DownloadCommand extends Subcommand {
  @Parameters(
      index = "0",
      paramLabel = "NAME",
      completionCandidates = CompletionNames.Downloads.class,
      description = "One of ${COMPLETION-CANDIDATES}.")
  String name = "";

  @Parameters(
      index = "1",
      paramLabel = "DIR",
      description = "The folder to unpack in. An archive that is already there is used.")
  Path folder = Path.of("");

  @Override
  public void run(Console console) throws IOException {
    OutputFiles.checkFolder(folder);
    Path data =
        Benchmarks.download(
            name,
            folder,
            Job.defaults().withListener(console).withCancellation(console::cancelled));
    answer(console, new Json().put("folder", data.toString()), data + "\n");
  }
}
