package dev.ventral.internal.cli.terminal;

import java.util.List;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;

/** While it is open, shows log records as single lines on the console. */
public final class LogLines extends Handler implements AutoCloseable {
  private final Logger root = Logger.getLogger("");
  private final Logger ventral = Logger.getLogger("dev.ventral");
  private final List<Handler> replaced = List.of(root.getHandlers());
  private final Console console;
  private final boolean verbose;

  public LogLines(Console console, boolean verbose) {
    this.console = console;
    this.verbose = verbose;
    replaced.forEach(root::removeHandler);
    root.addHandler(this);
    ventral.setLevel(verbose ? Level.FINE : Level.INFO);
  }

  @Override
  public void publish(LogRecord record) {
    boolean warning = record.getLevel().intValue() >= Level.WARNING.intValue();
    if (warning
        || verbose
        || String.valueOf(record.getLoggerName()).startsWith(ventral.getName())) {
      String message = String.valueOf(new SimpleFormatter().formatMessage(record));
      console.note((warning ? "warning: " : "") + message.strip().replaceAll("\\s*\\R\\s*", " "));
      if (verbose && record.getThrown() != null) {
        console.note(Failure.trace(record.getThrown()));
      }
    }
  }

  @Override
  public void flush() {}

  @Override
  public void close() {
    root.removeHandler(this);
    replaced.forEach(root::addHandler);
  }
}
