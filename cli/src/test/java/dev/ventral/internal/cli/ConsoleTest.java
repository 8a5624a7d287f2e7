package dev.ventral.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.internal.cli.terminal.Console;
import dev.ventral.job.Progress;
import dev.ventral.job.Skipped;
import java.io.StringWriter;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ConsoleTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  private final AtomicLong nanos = new AtomicLong();

  @Test
  void aLogGetsSparseLinesWithRateAndTimeLeft() {
    work(console(0), 0, 250, 100);
    assertThat(err.toString().lines())
        .containsExactly(
            "coding: 20 of 250, 10.0/s",
            "coding: 120 of 250, 10.0/s, 13 s left",
            "coding: 220 of 250, 10.0/s, 3.0 s left",
            "coding: 250 of 250, 10.0/s, took 25 s");
  }

  @Test
  void warmUpDoesNotCountTowardsTheTimeLeft() {
    Console console = console(0);
    console.progress(new Progress("coding", 0, 1001, ""));
    nanos.addAndGet(3_000_000_000L);
    work(console, 1, 1001, 50);
    assertThat(err.toString())
        .startsWith("coding: 1 of 1,001, 3.0 s each\ncoding: 201 of 1,001, 15.5/s, 40 s left\n");
  }

  @Test
  void shortWorkLeavesNoLines() {
    work(console(0), 0, 10, 100);
    assertThat(err.toString()).isEmpty();
  }

  @Test
  void resumedStepsDoNotCountTowardsTheRate() {
    work(console(0), 90, 100, 600_000);
    assertThat(err.toString()).startsWith("coding: 91 of 100, 10 min 00 s each, 1 h 30 min left\n");
  }

  @Test
  void aTerminalGetsOneLineThatIsRewrittenAndNeverWraps() {
    work(console(21), 0, 3, 500);
    assertThat(err.toString())
        .isEqualTo(
            "\rcoding: 0 of 3\033[K\rcoding: 1 of 3, 2.0/\033[K\rcoding: 2 of 3, 2.0/\033[K\r\033[K");
  }

  @Test
  void resultsAndWarningsDoNotRunIntoTheProgressLine() {
    Console console = new Console(err, err, 80, nanos::get);
    console.progress(new Progress("reading", 0, -1, ""));
    console.print("row\n");
    console.note("note");
    assertThat(err.toString())
        .isEqualTo("\rreading: 0\033[K\r\033[Krow\n\rreading: 0\033[K\r\033[Knote\n");
  }

  @Test
  void aFileIsSkippedOnceAndItsNameCannotDriveTheTerminal() {
    Console console = console(0);
    console.skipped(new Skipped("a\n\033[2J.jpg", "empty"));
    console.skipped(new Skipped("a\n\033[2J.jpg", "empty"));
    console.finish();
    assertThat(err.toString())
        .isEqualTo("skipped a\\x0a\\x1b[2J.jpg: empty\nwarning: skipped 1 file\n");
  }

  private Console console(int columns) {
    return new Console(out, err, columns, nanos::get);
  }

  private void work(Console console, int from, int total, long millisEach) {
    for (int done = from; done <= total; done++) {
      console.progress(new Progress("coding", done, total, ""));
      nanos.addAndGet(millisEach * 1_000_000);
    }
  }
}
