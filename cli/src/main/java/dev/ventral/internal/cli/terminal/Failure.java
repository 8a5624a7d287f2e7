package dev.ventral.internal.cli.terminal;

import dev.ventral.engine.EngineException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Puts a failure into words, and gives it an exit status. */
public final class Failure {
  static final int BAD_INPUT = 2;
  static final int OTHER = 1;

  private Failure() {}

  public static int reportUsage(ParameterException failure, Console console) {
    CommandSpec command = failure.getCommandLine().getCommandSpec();
    String message = String.valueOf(failure.getMessage());
    if (failure instanceof UnmatchedArgumentException unmatched) {
      message = describeUnmatched(unmatched, command);
    }
    console.note("ventral: " + message);
    if (!message.contains("--help")) {
      console.note("See '%s --help'.".formatted(command.qualifiedName()));
    }
    return BAD_INPUT;
  }

  public static int report(Throwable failure, boolean verbose, Console console) {
    console.finish();
    if (!(failure instanceof Console.ReaderLeft)) {
      console.note("ventral: " + describe(failure));
    }
    if (verbose) {
      console.note(trace(failure));
    }
    return failure instanceof IllegalArgumentException ? BAD_INPUT : OTHER;
  }

  static String trace(Throwable failure) {
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    return trace.toString().strip();
  }

  public static String describe(Throwable failure) {
    String message = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    Throwable cause = failure.getCause();
    if (failure instanceof UncheckedIOException
        && cause != null
        && message.equals(cause.toString())) {
      return describe(cause);
    }
    if (failure instanceof NoSuchFileException missing) {
      return missing.getFile()
          + ": "
          + Objects.requireNonNullElse(missing.getReason(), "no such file or folder");
    }
    if (failure instanceof AccessDeniedException denied) {
      return denied.getFile() + ": permission denied";
    }
    if (failure instanceof FileAlreadyExistsException || failure instanceof NotDirectoryException) {
      return message + " is not a folder";
    }
    if (failure instanceof OutOfMemoryError) {
      long megabytes = Runtime.getRuntime().maxMemory() >> 20;
      return "out of memory with a heap of %d MB (%s); raise it, as with JAVA_OPTS=-Xmx%dm, or use fewer --threads"
          .formatted(megabytes, message, 2 * megabytes);
    }
    if (failure instanceof CancellationException) {
      return "stopped";
    }
    boolean expected =
        failure instanceof IllegalArgumentException
            || failure instanceof IOException
            || failure instanceof UncheckedIOException
            || failure instanceof EngineException;
    return expected ? message : "unexpected failure: %s; --verbose shows where".formatted(message);
  }

  private static String describeUnmatched(UnmatchedArgumentException failure, CommandSpec command) {
    String word = failure.getUnmatched().get(0);
    if (!command.subcommands().isEmpty()) {
      return failure.isUnknownOption()
          ? "name the command first, and flags such as %s after it".formatted(word)
          : "there is no command '%s'; choose one of %s"
              .formatted(word, String.join(", ", command.subcommands().keySet()));
    }
    if (!failure.isUnknownOption()) {
      return "%s takes no argument '%s'; quote a path that has spaces"
          .formatted(command.name(), word);
    }
    List<String> similar = failure.getSuggestions();
    return "%s has no flag %s%s"
        .formatted(
            command.name(),
            word,
            similar.isEmpty() ? "" : "; did you mean " + String.join(" or ", similar) + "?");
  }
}
