package dev.ventral.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.internal.cli.terminal.Console;
import java.io.StringWriter;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What one command did. */
record Run(int status, String out, String err) {
  /** Runs a command in this process. */
  static Run of(Object... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status = Ventral.run(new Console(out, err, 0, () -> 0), words(args).toArray(String[]::new));
    return new Run(status, out.toString(), err.toString());
  }

  static List<String> words(Object... args) {
    return Stream.of(args).map(Object::toString).toList();
  }

  Run succeeded() {
    assertThat(status).as(err).isZero();
    return this;
  }

  /** Checks the status, and that the message has these parts and no trace of Java. */
  Run failed(int expected, String... parts) {
    assertThat(status).as(err).isEqualTo(expected);
    assertThat(err).contains("ventral: ").contains(parts).doesNotContain("Exception", "\tat ");
    return this;
  }

  Run refused(String... parts) {
    assertThat(out).isEmpty();
    return failed(2, parts);
  }

  JsonNode json() {
    return JsonMapper.shared().readTree(succeeded().out());
  }

  List<String> lines() {
    return succeeded().out().lines().toList();
  }
}
