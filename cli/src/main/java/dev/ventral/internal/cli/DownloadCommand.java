package dev.ventral.internal.cli;

import dev.ventral.dataset.Benchmarks;
import dev.ventral.job.Job;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "download", description = "Fetch, verify and unpack a benchmark set.")
final class DownloadCommand extends Subcommand {
  @Parameters(
      index = "0",
      paramLabel = "NAME",
      completionCandidates = Names.Downloads.class,
      description = "One of ${COMPLETION-CANDIDATES}.")
  String name = "";

  @Parameters(
      index = "1",
      paramLabel = "DIR",
      description = "The folder to unpack in. An archive that is already there is used.")
  Path folder = Path.of("");

  @Override
  void run(Console console) throws IOException {
    Outputs.checkFolder(folder);
    Path data =
        Benchmarks.download(
            name,
            folder,
            Job.defaults().withListener(console).withCancellation(console::cancelled));
    answer(console, new Json().put("folder", data.toString()), data + "\n");
  }
}
