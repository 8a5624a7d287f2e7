package dev.ventral.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.dataset.Dataset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** What {@code evaluate} measures, and what it says of the images that it scored. */
class EvaluateCommandTest {
  @TempDir static Path root;
  static Path photos;
  static Path recipe;
  static Path model;

  @TempDir Path here;

  @BeforeAll
  static void train() throws IOException {
    photos = Samples.photos(root, 10);
    recipe = Samples.recipe(root);
    model = Samples.model(root, photos);
  }

  @Test
  void withNoSplitEveryImageIsScoredOnceAndTheWrongLabelIsTheFirstSuspect() throws IOException {
    Path data = Samples.photos(here, 10);
    Path wrong = Samples.stripes(data.resolve("level/wrong.png"), false, 100);
    Path results = here.resolve("out/results.csv");
    // Perfect stripes are full of near-ties, which cpu breaks differently at each vector width.
    Run run =
        Run.of(
            "evaluate",
            data,
            "--engine=reference",
            "--config",
            recipe,
            "--predictions",
            results,
            "--report",
            here);

    assertThat(run.succeeded().out())
        .contains("21 test images in 5 folds", "Overall: 95.2%", "Weakest: level 90.9%")
        .containsPattern("level +90.9% +100.0% +11 +11 +upright \\(1\\)")
        .containsPattern("#1 level +10 +1\n#2 upright +0 +10\n");
    assertThat(run.err()).contains("without labels");
    List<String> rows = Files.readAllLines(results);
    assertThat(rows).startsWith("path,label,predicted,score,confidence,trial");
    assertThat(rows).anyMatch(row -> row.startsWith(wrong + ",level,upright,"));
    assertThat(Dataset.read(results).entries())
        .containsExactlyInAnyOrderElementsOf(Dataset.read(data).entries());
    assertThat(Files.readString(here.resolve("index.html")))
        .contains("Accuracy against the share answered", "<td>100.0%</td><td>11</td><td>11</td>")
        .containsPattern("(?s)Most likely to be mislabelled.*wrong.png");
  }

  @Test
  void classesOfAnySizeAreCrossValidated() throws IOException {
    Path data = Samples.photos(here, 2);
    Samples.stripes(data.resolve("lone/0.png"), true, 100);
    Run run = Run.of("evaluate", data, "--model", model, "--folds", 3, "--json");
    assertThat(run.json().get("folds").asInt()).isEqualTo(3);
    assertThat(run.json().at("/recall/lone").asDouble()).isZero();
    assertThat(run.err()).contains("Class 'lone' has one image");
  }

  @Test
  void aModelIsScoredWithoutItsTrainingImages() throws IOException {
    Path more = here.resolve("more");
    Samples.stripes(more.resolve("level/a.png"), true, 100);
    Samples.stripes(more.resolve("level/b.png"), false, 101);
    Samples.stripes(more.resolve("upright/c.png"), false, 102);
    Run run = Run.of("evaluate", photos, more, "--model", model, "--json");

    JsonNode result = run.json();
    assertThat(run.err()).contains("Left out 20 images that trained the classifier");
    assertThat(result.get("excluded").asInt()).isEqualTo(20);
    assertThat(result.get("accuracy").asDouble()).isEqualTo(75);
    assertThat(result.get("overall").asDouble()).isEqualTo(200.0 / 3);
    assertThat(result.get("recall")).hasToString("{\"level\":50.0,\"upright\":100.0}");
    assertThat(result.get("precision")).hasToString("{\"level\":100.0,\"upright\":50.0}");
    assertThat(result.get("confusion"))
        .hasToString("{\"level\":{\"level\":1,\"upright\":1},\"upright\":{\"upright\":1}}");
    assertThat(Run.of("evaluate", more, "--model", model).out())
        .containsPattern("level +50.0% +100.0% +10 +2 ");
    Run.of("evaluate", photos, "--model", model).refused("all 20 images trained this model");
  }

  @Test
  void predictionsNeverReplaceAnInput() throws IOException {
    String text = "path,label\n" + photos.resolve("level/0.png") + ",level\n";
    Path list = Files.writeString(here.resolve("list.csv"), text);
    for (Path input : List.of(list, model, photos.resolve("level/0.png"))) {
      Run.of("evaluate", list, "--model", model, "--predictions", input)
          .refused("would replace an input");
    }
    assertThat(list).hasContent(text);
  }
}
