package dev.ventral.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.internal.cli.report.Pictures;
import dev.ventral.internal.cli.terminal.Console;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Confidence in {@code predict}, and its answers to standard input. */
class PredictCommandTest {
  private static final Path OLD_MODEL =
      Path.of("../library/src/test/resources/format-1/linear.ventral");

  @TempDir static Path root;
  static Path model;
  static Path level;
  static Path blank;

  private final InputStream standardInput = System.in;

  @BeforeAll
  static void train() throws IOException {
    model = Samples.model(root, Samples.photos(root, 20));
    level = Samples.stripes(root.resolve("new, level.png"), true, 100);
    blank =
        Files.write(
            root.resolve("blank.png"),
            Pictures.encode(Pictures.of(Array.zeros(Shape.of(24, 24, 1))), "png"));
  }

  @AfterEach
  void restoreStandardInput() {
    System.setIn(standardInput);
  }

  @Test
  void aBlankFrameIsLeftForAPerson() throws IOException {
    JsonNode rows =
        Run.of("predict", level, blank, "--model", model, "--min-confidence", 0.5, "--json")
            .json()
            .get("predictions");
    assertThat(rows.at("/0/label").asString()).isEqualTo("level");
    assertThat(rows.at("/0/confidence").asDouble()).isBetween(0.8, 1.0);
    assertThat(rows.at("/1/label").isNull()).isTrue();
    assertThat(rows.at("/1/confidence").asDouble()).isBetween(0.0, 0.05);

    Run csv = Run.of("predict", level, blank, "--model", model, "--min-confidence", 0.5);
    assertThat(csv.lines().get(2)).startsWith(blank + ",,");
    assertThat(Dataset.read(Files.writeString(root.resolve("sure.csv"), csv.out())).entries())
        .extracting(Dataset.Entry::label)
        .containsExactly("level", null);
  }

  @Test
  void anOlderModelHasNoConfidenceToFilterBy() {
    assertThat(Run.of("predict", level, "--model", OLD_MODEL).lines().get(1)).matches(".*\\d,");
    Run.of("predict", level, "--model", OLD_MODEL, "--min-confidence", 0.9)
        .refused("no confidence", "ventral train");
  }

  @Test
  void pathsFromAnyEditorGiveWhatArgumentsGive() {
    System.setIn(text("\uFEFF" + level + "\r\n\r\n" + blank));
    assertThat(Run.of("predict", "-", "--model", model).lines())
        .isEqualTo(Run.of("predict", level, blank, "--model", model).lines());
  }

  @Test
  void aLineIsAnsweredBeforeTheNextIsRead() {
    StringWriter out = new StringWriter();
    List<String> printedAtNextRead = new ArrayList<>();
    InputStream silence =
        new InputStream() {
          @Override
          public int read() {
            printedAtNextRead.add(out.toString());
            return -1;
          }

          @Override
          public int read(byte[] into, int offset, int length) {
            return read();
          }
        };
    System.setIn(new SequenceInputStream(text(level + "\n"), silence));
    Console console = new Console(out, new StringWriter(), 0, () -> 0);
    assertThat(Ventral.run(console, "predict", "-", "--model", model.toString())).isZero();
    assertThat(printedAtNextRead.get(0)).contains(",level,").hasLineCount(2);
  }

  @Test
  void anUnreadablePathGetsAsManyRowsAsAnyOther() {
    Path missing = root.resolve("missing.png");
    System.setIn(text(missing + "\n" + root + "\nno\0path\n" + level + "\n"));
    Run run = Run.of("predict", "-", "--model", model, "--top", 5);
    assertThat(run.lines()).hasSize(1 + 4 * 2).contains(missing + ",,,", root + ",,,");
    assertThat(run.err()).contains("skipped " + missing, "skipped 3 files");

    System.setIn(text(missing + "\n" + level + "\n"));
    Run.of("predict", "-", "--model", model, "--strict").failed(2, "missing.png");
  }

  @Test
  void jsonIsOneObjectALine() {
    System.setIn(text("missing.png\n" + level + "\n"));
    List<JsonNode> answers =
        Run.of("predict", "-", "--model", model, "--json").lines().stream()
            .map(JsonMapper.shared()::readTree)
            .toList();
    assertThat(answers).extracting(answer -> answer.get("skipped").size()).containsExactly(1, 0);
    assertThat(answers.get(1).get("predictions")).hasSize(1);
    assertThat(answers.get(1).at("/predictions/0/label").asString()).isEqualTo("level");
  }

  @Test
  void badFlagsAreRefused() {
    Run.of("predict", level, "--model", model, "--min-confidence", 90).refused("from 0 to 1");
    Run.of("predict", level, "-", "--model", model).refused("not both");
  }

  private static InputStream text(String text) {
    return new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8));
  }
}
