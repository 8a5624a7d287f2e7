package dev.ventral.internal.cli.command;

import dev.ventral.internal.cli.file.InputFiles;
import dev.ventral.internal.cli.terminal.Console;
import dev.ventral.job.Job;
import dev.ventral.sparse.Dictionary;
import dev.ventral.sparse.Ksvd;
import dev.ventral.sparse.MatrixFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "ksvd", description = "Learn a dictionary from signals, by KSVD or MI-KSVD.")
public final class KsvdCommand extends Subcommand {
  @Parameters(
      paramLabel = "SIGNALS",
      description = "A .npy, .mat or CSV matrix with one signal a row. It is not centred.")
  Path signalsFile = Path.of("");

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "OUT",
      order = 0,
      description = "X.npy or X.csv, with one atom of unit length a row.")
  Path output = Path.of("");

  @Option(
      names = "--atoms",
      required = true,
      paramLabel = "M",
      order = 1,
      description = "The atoms to learn.")
  int atoms;

  @Mixin final StoppingFlags stopping = new StoppingFlags();

  @Option(
      names = "--incoherence",
      paramLabel = "BETA",
      order = 4,
      description = "The weight of mutual coherence: 0 (default) is KSVD; try 0.1 for MI-KSVD.")
  double incoherence;

  @Option(
      names = "--iterations",
      paramLabel = "N",
      order = 5,
      description = "Rounds of coding and updating (default: 50).")
  @Nullable Integer iterations;

  @Option(
      names = "--samples",
      paramLabel = "N",
      order = 6,
      description = "Learn from N random signals (default: all).")
  @Nullable Long samples;

  @Option(
      names = "--init",
      paramLabel = "FILE",
      order = 7,
      description = "Start from these atoms (default: random signals).")
  @Nullable Path initial;

  @Option(
      names = "--update",
      paramLabel = "parallel|sequential",
      order = 8,
      description = "Update all atoms at once (default), or one by one as published.")
  Ksvd.Update update = Ksvd.Update.PARALLEL;

  @Option(
      names = "--cache",
      paramLabel = "DIR",
      order = 40,
      description = "Keep the latest iteration here, so that a stopped or longer run resumes.")
  @Nullable Path cache;

  @Mixin final MatrixFlags matrices = new MatrixFlags();
  @Mixin final EngineFlags flags = new EngineFlags();

  @Override
  public void run(Console console) throws IOException {
    Ksvd ksvd = learner();
    Job job = cache == null ? flags.job(console) : flags.job(console).withCache(cache);
    InputFiles.checkApart(output, List.of(signalsFile));
    InputFiles.check(() -> MatrixFile.checkTarget(output));
    console.keepDetails();
    try (MatrixFile file = matrices.signals(signalsFile, job, console)) {
      matrices.checkOrientation(signalsFile, file, atoms);
      if (initial != null) {
        ksvd = ksvd.withInitial(matrices.atoms(initial, file, job, console));
      }
      long start = System.nanoTime();
      Dictionary dictionary = ksvd.learn(file, job);
      double seconds = secondsSince(start);
      MatrixFile.write(dictionary.atoms(), output);
      long used = Math.min(file.count(), Objects.requireNonNullElse(samples, file.count()));
      answerWritten(
          console,
          new Work(used, "signal", seconds, job.engine()),
          output,
          MatrixFlags.describe(file).put("atoms", atoms).put("iterations", dictionary.history()));
    }
  }

  private Ksvd learner() {
    Ksvd ksvd = Ksvd.of(atoms, stopping.rule(0)).withIncoherence(incoherence).withUpdate(update);
    if (iterations != null) {
      ksvd = ksvd.withIterations(iterations);
    }
    if (samples != null) {
      ksvd = ksvd.withSamples(samples);
    }
    return ksvd;
  }
}
