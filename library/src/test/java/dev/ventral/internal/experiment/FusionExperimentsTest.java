package dev.ventral.internal.experiment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.internal.layer.Scenes;
import dev.ventral.layer.Settings;
import dev.ventral.model.Experiment;
import dev.ventral.model.Findings;
import dev.ventral.model.Recipe;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The fusion experiments on a miniature of Caltech-101, with small recipes. */
class FusionExperimentsTest {
  private static final int SIDE = 26;

  /** This category is drawn just as the background is, so only a leak could tell them apart. */
  private static final String LOOKALIKE = "scorpion";

  @TempDir static Path data;

  @BeforeAll
  static void drawClasses() throws IOException {
    draw(FusionData.BACKGROUND, 0, 101);
    Files.writeString(
        data.resolve(FusionData.BACKGROUND).resolve("image_0000.jpg"), "not an image");
    for (String category : FusionData.CATEGORIES) {
      draw(
          category,
          category.equals(LOOKALIKE) ? 0 : 1 + FusionData.CATEGORIES.indexOf(category),
          80);
    }
    draw("other", 8, 34);
  }

  @Test
  void binaryGivesThePapersRowsAndLeaksNothing() throws IOException {
    Map<String, Findings.Row> rows =
        run(new FusionBinary(FusionExperimentsTest::recipe), Map.of("splits", 2));

    assertThat(rows.keySet())
        .startsWith("c2", "sift2", "concatenated", "standardised", "slf", "v1like", "fusion");
    assertThat(
            Stream.of("c2", "sift2", "concatenated", "standardised", "slf", "v1like", "fusion")
                .map(name -> rows.get(name).published()))
        .containsExactly(83.84, 85.15, 86.16, null, 86.14, 87.58, 89.46);
    assertThat(rows.get("brain fusion").measured()).isGreaterThan(95);
    assertThat(rows.get(LOOKALIKE + " fusion").measured()).isBetween(35.0, 65.0);
    assertThat(rows.get("fusion at regions").measured()).isBetween(80.0, 97.0);
    assertThat(rows.get("fusion over standardised").measured())
        .isCloseTo(
            rows.get("fusion").measured() - rows.get("standardised").measured(), within(1e-9));
  }

  @Test
  void multiclassScoresEveryFeatureUnderEveryClassifier() throws IOException {
    Map<String, Findings.Row> rows =
        run(new FusionMulticlass(FusionExperimentsTest::recipe), Map.of("rounds", 1));

    // Chance is 10%. Two of the ten classes look alike, so about 90% is the most to expect.
    assertThat(rows.values())
        .hasSize(40)
        .allSatisfy(row -> assertThat(row.measured()).isBetween(20.0, 96.0));
    assertThat(rows.get("linear sift2").measured()).isGreaterThan(80);
    assertThat(rows.get("mkl fusion").published()).isEqualTo(52.18);
  }

  @Test
  void sweepsRiseWithPositivesAndElements() throws IOException {
    Map<String, Findings.Row> rows =
        run(new FusionSweeps(FusionExperimentsTest::recipe), Map.of("splits", 1));

    assertThat(rows.get("c2 with 1 positives").measured())
        .isLessThan(rows.get("c2 with 30 positives").measured());
    assertThat(rows.get("c2 with 2 elements").measured())
        .isLessThan(rows.get("c2 with 50 elements").measured());
    assertThat(rows.get("airplanes fusion with 50 elements").published()).isEqualTo(95.5);
  }

  @Test
  void aMissingClassIsNamed(@TempDir Path other) throws IOException {
    Files.copy(
        data.resolve("brain/image_0001.png"),
        Files.createDirectory(other.resolve("brain")).resolve("image_0001.png"));
    Experiment binary = Experiment.named("fusion-binary");

    assertThatThrownBy(
            () ->
                binary.run(
                    other, Settings.of(binary.name(), binary.settings(), Map.of()), Scenes.JOB))
        .hasMessageContaining("'BACKGROUND_Google' has 0 readable images");
  }

  private static Recipe recipe(String preset) {
    return Scenes.small(preset.equals("v1like") || preset.equals("slf") ? "hmax" : preset);
  }

  private static Map<String, Findings.Row> run(Experiment experiment, Map<String, ?> settings)
      throws IOException {
    Findings findings =
        experiment.run(
            data,
            Settings.of(experiment.name(), experiment.settings(), settings),
            Scenes.JOB.withThreads(2));
    assertThat(findings.notes()).anyMatch(note -> note.contains("gives the full size"));
    Map<String, Findings.Row> rows = new LinkedHashMap<>();
    findings
        .tables()
        .forEach(
            table -> table.rows().forEach(row -> assertThat(rows.put(row.name(), row)).isNull()));
    return rows;
  }

  private static void draw(String label, int look, int count) throws IOException {
    Path folder = Files.createDirectory(data.resolve(label));
    for (int image = 1; image <= count; image++) {
      Scenes.write(
          Scenes.stripes(SIDE, SIDE, look, 1000L * label.hashCode() + image),
          folder.resolve("image_%04d.png".formatted(image)));
    }
  }
}
