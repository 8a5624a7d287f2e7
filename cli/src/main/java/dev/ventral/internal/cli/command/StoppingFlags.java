package dev.ventral.internal.cli.command;

import dev.ventral.sparse.StoppingRule;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** When a sparse code is finished. */
final class StoppingFlags {
  @Option(
      names = "--sparsity",
      paramLabel = "K",
      order = 2,
      description = "The most atoms in a code. Needed unless --max-error is given.")
  @Nullable Integer sparsity;

  @Option(
      names = "--max-error",
      paramLabel = "E",
      order = 3,
      description = "Stop a code once |residual| <= E; a signal within E gets an empty code.")
  double maxError;

  /** Returns the rule, with a bound relative to each signal if the tolerance is not 0. */
  StoppingRule rule(double tolerance) {
    if (sparsity == null && maxError == 0) {
      throw new IllegalArgumentException(
          "say where a code ends: give --sparsity K, --max-error E with E above 0, or both");
    }
    return new StoppingRule(
        sparsity == null ? OptionalInt.empty() : OptionalInt.of(sparsity), tolerance, maxError);
  }
}
