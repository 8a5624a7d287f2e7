package dev.ventral.internal.cli.command;

import dev.ventral.internal.cli.terminal.Console;
import dev.ventral.internal.cli.terminal.Json;
import dev.ventral.internal.cli.terminal.Text;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What every command has: an answer for people, or with {@code --json} for programs. */
@Command(
    sortOptions = false,
    abbreviateSynopsis = true,
    requiredOptionMarker = '*',
    parameterListHeading = "%n",
    optionListHeading = "%n")
public abstract class Subcommand {
  @Option(names = "--json", order = 100, description = "Print the result as one JSON object.")
  boolean json;

  /** Does the work, and prints its result. */
  public abstract void run(Console console) throws IOException;

  /** Prints whichever form was asked for. */
  final void answer(Console console, Json object, String text) {
    console.print(json ? object + "\n" : text);
  }

  /** Prints how much was written, and how fast. */
  final void answerWritten(Console console, Work work, Path target, Json more) {
    Json object =
        new Json()
            .put("count", work.count())
            .put("seconds", work.seconds())
            .put("engine", work.engine())
            .put("output", target.toString());
    more.fields().forEach(object::put);
    answer(
        console,
        object,
        "Wrote %s: %s in %s on %s.\n"
            .formatted(
                target,
                Text.count(work.count(), work.noun()),
                Text.duration(work.seconds()),
                work.engine()));
  }

  /** Work that was timed without start-up and loading. */
  record Work(long count, String noun, double seconds, String engine) {}

  /** Refuses bad usage, saying what to do instead. */
  static void require(boolean condition, String remedy) {
    if (!condition) {
      throw new IllegalArgumentException(remedy);
    }
  }

  static double secondsSince(long nanoTime) {
    return (System.nanoTime() - nanoTime) / 1e9;
  }
}
