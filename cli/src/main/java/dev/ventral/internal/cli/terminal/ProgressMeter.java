package dev.ventral.internal.cli.terminal;

import dev.ventral.job.Progress;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Decides when progress is worth a line, and words it with a rate and the time left. */
final class ProgressMeter {
  private static final double SECONDS_BETWEEN_REDRAWS = 0.1;
  private static final double SECONDS_BETWEEN_LINES = 10;

  /** A stage that is over sooner leaves no line. */
  private static final double NOTABLE_SECONDS = 2;

  /**
   * Code is slow until Java has compiled it, so the time left is judged from the steps after this.
   */
  private static final double WARM_UP_SECONDS = 2;

  private final boolean terminal;
  private final LongSupplier nanoTime;
  private boolean keepDetails;
  private Progress first = new Progress("", 0, 0, "");
  private long done;
  private double started;
  private double warmSince = Double.NaN;
  private long doneWhenWarm;
  private double lastShown = Double.NaN;

  ProgressMeter(boolean terminal, LongSupplier nanoTime) {
    this.terminal = terminal;
    this.nanoTime = nanoTime;
  }

  void keepDetails() {
    keepDetails = true;
  }

  /**
   * Takes one step.
   *
   * @param keep writes a line that stays
   * @param redraw replaces a terminal's last line
   */
  void advance(Progress progress, Consumer<String> keep, Consumer<String> redraw) {
    double now = now();
    if (Double.isNaN(lastShown)) {
      // The first line comes early, to show that the work has begun.
      lastShown = now - SECONDS_BETWEEN_LINES + NOTABLE_SECONDS;
    }
    boolean fresh = !progress.stage().equals(first.stage()) || progress.done() < done;
    boolean repeated = !fresh && progress.done() == done;
    if (fresh) {
      first = progress;
      started = now;
      warmSince = Double.NaN;
    }
    done = progress.done();
    boolean finished = progress.done() == progress.total();
    double seconds = now - started;
    if (Double.isNaN(warmSince) && seconds >= WARM_UP_SECONDS && done > first.done()) {
      warmSince = seconds;
      doneWhenWarm = done;
    }
    if ((keepDetails && !progress.detail().isEmpty())
        || (finished && !repeated && seconds >= NOTABLE_SECONDS)) {
      keep.accept(line(progress, seconds));
      lastShown = now;
    } else if (terminal && finished) {
      redraw.accept("");
    } else if (terminal && (fresh || now - lastShown >= SECONDS_BETWEEN_REDRAWS)) {
      redraw.accept(line(progress, seconds));
      lastShown = now;
    } else if (!terminal && !finished && now - lastShown >= SECONDS_BETWEEN_LINES) {
      keep.accept(line(progress, seconds));
      lastShown = now;
    }
  }

  private String line(Progress progress, double seconds) {
    long total = progress.total();
    StringJoiner line = new StringJoiner(", ", progress.stage() + ": ", "");
    line.add(total < 0 ? Text.format("%,d", done) : Text.format("%,d of %,d", done, total));
    // Steps that a resumed stage began with took none of this run's time.
    double rate = (done - first.done()) / seconds;
    if (rate > 0 && seconds > 0) {
      line.add(
          rate < 1
              ? Text.duration(1 / rate) + " each"
              : Text.format(rate < 100 ? "%.1f/s" : "%,.0f/s", rate));
      if (total > done && seconds > warmSince && done > doneWhenWarm) {
        line.add(
            Text.duration((total - done) * (seconds - warmSince) / (done - doneWhenWarm))
                + " left");
      } else if (total > done && seconds >= 10 * WARM_UP_SECONDS) {
        line.add(Text.duration((total - done) / rate) + " left");
      } else if (total == done) {
        line.add("took " + Text.duration(seconds));
      }
    }
    return Text.printable(line + (progress.detail().isEmpty() ? "" : "; " + progress.detail()));
  }

  private double now() {
    return nanoTime.getAsLong() / 1e9;
  }
}
