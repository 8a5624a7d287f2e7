package dev.ventral.internal.cli.terminal;

import dev.ventral.job.Listener;
import dev.ventral.job.Progress;
import dev.ventral.job.Skipped;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;

/** Standard output for results, and standard error for progress, warnings and skipped files. */
public final class Console implements Listener {
  private final Writer out;
  private final PrintWriter err;
  private final int columns;
  private final ProgressMeter meter;
  private final Set<Skipped> skipped = new LinkedHashSet<>();
  private String status = "";
  private volatile boolean cancelled;

  /** Whoever read standard output, such as {@code head}, has seen enough. */
  static final class ReaderLeft extends UncheckedIOException {
    private static final long serialVersionUID = 1;

    ReaderLeft(IOException cause) {
      super(cause);
    }
  }

  /**
   * Makes a console.
   *
   * @param columns the width of the terminal behind {@code err}, or 0 if it is not one
   */
  public Console(Writer out, Writer err, int columns, LongSupplier nanoTime) {
    this.out = out;
    this.err = new PrintWriter(err);
    this.columns = columns;
    this.meter = new ProgressMeter(columns > 0, nanoTime);
  }

  /** Writes results. Unlike {@code System.out}, it fails if they cannot be written. */
  public synchronized void print(String text) {
    String shown = status;
    showStatus("");
    try {
      out.write(text);
      out.flush();
    } catch (IOException e) {
      throw "Broken pipe".equals(e.getMessage())
          ? new ReaderLeft(e)
          : new UncheckedIOException("cannot write to standard output: " + e.getMessage(), e);
    }
    showStatus(shown);
  }

  /** Writes a line that stays on standard error. */
  public synchronized void note(String line) {
    showStatus("");
    err.print(line + "\n");
    err.flush();
  }

  /** Gives every step that has a detail a line of its own. */
  public synchronized void keepDetails() {
    meter.keepDetails();
  }

  @Override
  public synchronized void progress(Progress progress) {
    meter.advance(progress, this::note, this::showStatus);
  }

  @Override
  public synchronized void skipped(Skipped file) {
    if (skipped.add(file)) {
      note(Text.printable("skipped %s: %s".formatted(file.path(), file.reason())));
    }
  }

  /** Returns the files that have been skipped so far. */
  public synchronized List<Skipped> skippedFiles() {
    return List.copyOf(skipped);
  }

  /** Clears the progress line, and repeats how many files were skipped. */
  public synchronized void finish() {
    showStatus("");
    if (!skipped.isEmpty()) {
      note("warning: skipped " + Text.count(skipped.size(), "file"));
    }
  }

  public void cancel() {
    cancelled = true;
  }

  public boolean cancelled() {
    return cancelled;
  }

  private void showStatus(String line) {
    if (!line.equals(status)) {
      // A line that wraps could not be rewritten.
      err.print("\r" + line.substring(0, Math.min(line.length(), columns - 1)) + "\033[K");
      err.flush();
      status = line;
    }
  }
}
