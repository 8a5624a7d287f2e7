package dev.ventral.internal.cli.command;

import dev.ventral.engine.Array;
import dev.ventral.internal.cli.file.InputFiles;
import dev.ventral.internal.cli.file.OutputFiles;
import dev.ventral.internal.cli.terminal.Console;
import dev.ventral.job.Job;
import dev.ventral.sparse.MatrixFile;
import dev.ventral.sparse.SparseCoder;
import dev.ventral.sparse.StoppingRule;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "omp", description = "Code signals sparsely, by batch orthogonal matching pursuit.")
public final class OmpCommand extends Subcommand {
  /**
   * With this many, coding takes so much longer than reading that the signals are checked first.
   */
  private static final int MANY_ATOMS = 512;

  @Parameters(
      index = "0",
      paramLabel = "DICTIONARY",
      description = "A .npy, .mat or CSV matrix with one atom a row.")
  Path dictionaryFile = Path.of("");

  @Parameters(
      index = "1",
      paramLabel = "SIGNALS",
      description = "A .npy, .mat or CSV matrix with one signal a row.")
  Path signalsFile = Path.of("");

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "OUT",
      order = 0,
      description = "X.npz for scipy.sparse.load_npz, or X.npy for a dense matrix.")
  Path output = Path.of("");

  @Mixin final StoppingFlags stopping = new StoppingFlags();

  @Option(
      names = "--tolerance",
      paramLabel = "T",
      order = 4,
      description = "Stop early once |residual| <= T |signal| (default: 0).")
  double tolerance;

  @Mixin final MatrixFlags matrices = new MatrixFlags();
  @Mixin final EngineFlags flags = new EngineFlags();

  @Override
  public void run(Console console) throws IOException {
    StoppingRule rule = stopping.rule(tolerance);
    Job job = flags.job(console);
    InputFiles.checkApart(output, List.of(dictionaryFile, signalsFile));
    OutputFiles.checkFile(output);
    try (MatrixFile file = matrices.signals(signalsFile, job, console)) {
      Array atoms = matrices.atoms(dictionaryFile, file, job, console);
      try (SparseCoder coder = SparseCoder.open(atoms, rule, job)) {
        TimedSignals signals = new TimedSignals(file);
        long start = System.nanoTime();
        boolean slow = atoms.shape().rows() >= MANY_ATOMS;
        long count =
            MatrixFile.writeCodes(
                slow ? coder.encode(signals) : coder.encodeInOnePass(signals), output);
        answerWritten(
            console,
            new Work(count, "code", secondsSince(start) - signals.secondsLoading(), coder.engine()),
            output,
            MatrixFlags.describe(file));
      }
    }
  }
}
