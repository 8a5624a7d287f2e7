package dev.ventral.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.engine.Shape;
import dev.ventral.image.ImageSource;
import dev.ventral.model.Model;
import dev.ventral.model.Prediction;
import dev.ventral.model.Predictor;
import dev.ventral.model.Recipe;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The commands that work on images, given good input. */
class ImageCommandsTest {
  @TempDir static Path root;
  static Path photos;
  static Path recipe;
  static Path model;

  @TempDir Path here;

  @BeforeAll
  static void train() throws IOException {
    photos = Samples.photos(root, 6);
    recipe = Samples.recipe(root);
    model = Samples.model(root, photos);
  }

  @Test
  void predictPrintsCsvInTheOrderGiven() throws IOException {
    Path upright = Samples.stripes(here.resolve("b, new.png"), false, 100);
    Path level = Samples.stripes(here.resolve("a.png"), true, 101);
    Run run = Run.of("predict", upright, level, "--model", model);
    assertThat(run.lines()).hasSize(3).startsWith("path,label,score,confidence");
    assertThat(run.lines().get(1)).startsWith("\"" + upright + "\",upright,");
    assertThat(run.lines().get(2)).startsWith(level + ",level,");
    assertThat(run.err()).isEmpty();
  }

  @Test
  void predictRanksTheTopLabelsWithTheLibrarysScores() throws IOException {
    Path image = photos.resolve("level/0.png");
    JsonNode rows =
        Run.of("predict", image, "--model", model, "--top", 5, "--json").json().get("predictions");
    try (Predictor predictor = Model.load(model).open()) {
      Prediction expected = predictor.predict(ImageSource.of(image));
      assertThat(rows).hasSize(2);
      for (int rank = 0; rank < 2; rank++) {
        assertThat(rows.get(rank).get("path").asString()).isEqualTo(image.toString());
        assertThat(rows.get(rank).get("label").asString())
            .isEqualTo(expected.ranking().get(rank).label());
        assertThat(rows.get(rank).get("score").floatValue())
            .isEqualTo((float) expected.ranking().get(rank).value());
      }
    }
  }

  @Test
  void skippedFilesAreNamedThenCounted() throws IOException {
    Path messy = messyPhotos();
    Run run = Run.of("predict", messy, "--model", model);
    assertThat(run.lines()).hasSize(5);
    assertThat(run.err())
        .contains(
            "skipped " + messy.resolve("level/cut.png") + ": ",
            "skipped " + messy.resolve("level/empty.jpg") + ": ")
        .endsWith("warning: skipped 2 files\n");
    Run.of("predict", messy, "--model", model, "--strict").failed(2, "empty.jpg");
    Run.of("predict", messy.resolve("level/cut.png"), "--model", model)
        .refused("cut.png", "no readable image");
  }

  @Test
  void scanCountsClassesAndDecodesEveryFile() throws IOException {
    Path messy = messyPhotos();
    Samples.stripes(messy.resolve("loose.png"), true, 0);
    JsonNode scan = Run.of("scan", messy, "--json").json();
    assertThat(scan.get("images").asInt()).isEqualTo(5);
    assertThat(scan.get("classes").toString()).isEqualTo("{\"level\":2,\"upright\":2}");
    assertThat(scan.get("skipped"))
        .hasSize(2)
        .allSatisfy(file -> assertThat(file.propertyNames()).containsExactly("path", "reason"));
    assertThat(Run.of("scan", messy).lines())
        .contains("      1  (no label)")
        .endsWith("5 images in 2 classes; 2 files skipped.");
    Run.of("scan", messy, "--strict").failed(2, "cannot use");
  }

  @Test
  void extractWritesRowsAndTheirList() throws IOException {
    JsonNode result =
        Run.of(
                "extract",
                photos,
                "--model",
                model,
                "-o",
                here.resolve("x.npy"),
                "--engine",
                "reference",
                "--json")
            .json();
    assertThat(result.get("count").asInt()).isEqualTo(12);
    assertThat(result.get("seconds").asDouble()).isPositive();
    assertThat(result.get("engine").asString()).isEqualTo("reference");
    assertThat(Samples.matrix(here.resolve("x.npy")).shape())
        .isEqualTo(Shape.of(12, Samples.FEATURES));
    assertThat(Files.readAllLines(here.resolve("x.csv"))).hasSize(13);
  }

  @Test
  void extractServesLayersThatLearnNothingFromAPreset() throws IOException {
    Path maps = here.resolve("maps");
    Run.of(
            "extract",
            photos.resolve("level/0.png"),
            "--preset",
            "hmax",
            "--set",
            "input.size=40",
            "--layer",
            "c1",
            "-o",
            maps)
        .succeeded();
    assertThat(Samples.files(maps))
        .hasSize(3)
        .contains(maps.resolve("index.csv"), maps.resolve(".ventral-maps.sha256"));
    Run.of("extract", photos, "--preset", "hmax", "-o", here.resolve("x.npy"))
        .refused("c2", "prototypes");
  }

  @Test
  void prototypesComeFromAFolder() throws IOException {
    Path features = here.resolve("x.npy");
    Run.of(
            "extract",
            photos.resolve("level"),
            "--preset",
            "hmax",
            "--prototypes",
            photos,
            "--set",
            "input.size=40",
            "--set",
            "c2.count=5",
            "--set",
            "c2.windows=2,4",
            "-o",
            features)
        .succeeded();
    assertThat(Samples.matrix(features).shape()).isEqualTo(Shape.of(6, 10));
  }

  @Test
  void trainKeepsTheFeaturesThatLearnMade() throws IOException {
    Path features = here.resolve("features.ventral");
    Path trained = here.resolve("trained.ventral");
    Run.of("learn", photos, "--config", recipe, "--dimensions", 4, "--seed", 7, "-o", features)
        .succeeded();
    Run.of("predict", photos, "--model", features).refused("no classifier");
    Run.of("train", photos, "--model", features, "--classifier", "rbf", "-o", trained).succeeded();
    Model kept = Model.load(trained);
    assertThat(kept.arrays("codes"))
        .isEqualTo(Model.load(features).arrays("codes"))
        .isNotEqualTo(Model.load(model).arrays("codes"));
    assertThat(kept.recipe().layers()).extracting(Recipe.Step::type).endsWith("pca", "rbf");
    Run.of("extract", photos, "--model", trained, "-o", here.resolve("x.npy")).succeeded();
    assertThat(Samples.matrix(here.resolve("x.npy")).shape()).isEqualTo(Shape.of(12, 4));
  }

  @Test
  void evaluateAveragesOverClassesNotImages() throws IOException {
    Path test = Samples.unseenPhotos(here, 3);
    Samples.stripes(test.resolve("level/mislabelled.png"), false, 100);
    JsonNode result = Run.of("evaluate", test, "--model", model, "--json").json();
    assertThat(result.get("accuracy").asDouble()).isEqualTo((75.0 + 100) / 2);
    assertThat(result.get("deviation").asDouble()).isZero();
    assertThat(result.get("trials").asInt()).isEqualTo(1);
  }

  @Test
  void evaluateRunsTrials() {
    assertThat(
            Run.of(
                    "evaluate",
                    photos,
                    "--config",
                    recipe,
                    "--train",
                    4,
                    "--test",
                    2,
                    "--trials",
                    3,
                    "--engine",
                    "cpu")
                .lines())
        .startsWith(
            "Accuracy: 100.0% ± 0.0 (mean over 2 classes, 4 test images in each of 3 trials, on cpu)");
  }

  @Test
  void evaluateTakesListsThatPickFromAFolder() throws IOException {
    Path train =
        Files.writeString(
            here.resolve("train.txt"), "level/0.png\nlevel/1.png\nupright/0.png\nupright/1.png\n");
    Path test =
        Files.writeString(here.resolve("test.txt"), "level/2.png\nlevel/3.png\nupright/2.png\n");
    assertThat(
            Run.of("evaluate", photos, "--model", model, "--train-list", train, "--test-list", test)
                .succeeded()
                .out())
        .contains("2 classes, 3 test images");
  }

  @Test
  void inspectShowsSettingsProvenanceAndArrays() {
    assertThat(Run.of("inspect", model).succeeded().out())
        .contains("level, upright", "[layer.codes]", "atoms = 10")
        .containsPattern("images +12")
        .containsPattern("patches/atoms +\\[8, 9]");
    assertThat(Run.of("inspect", model, "--json").json().at("/layers/1/arrays/atoms").toString())
        .isEqualTo("[8,9]");
  }

  @Test
  void aClassThatTheModelLacksIsNamed() throws IOException {
    Path more = Samples.unseenPhotos(here, 2);
    Path third = Samples.stripes(more.resolve("third/0.png"), true, 100);
    Run scored = Run.of("evaluate", more, "--model", model).succeeded();
    assertThat(scored.out()).startsWith("Accuracy: 66.7%");
    assertThat(scored.err()).contains("no class 'third'; its images count as mistakes");

    Files.write(third, Arrays.copyOf(Files.readAllBytes(third), 60));
    Run.of("train", more, "--model", model, "-o", here.resolve("m"))
        .refused("no image of the class 'third' could be read (the PNG file is cut short)");

    Files.writeString(third, "<html>");
    Run.of("train", more, "--model", model, "-o", here.resolve("m"))
        .refused("no image of the class 'third' could be read (it is text, not an image)");
    Run.of("evaluate", more, "--model", model).refused("no image of the class 'third'");
  }

  @Test
  void skippedFilesAreNamedBeforeTheRefusalThatTheyCause() throws IOException {
    Path few = Samples.photos(here, 1);
    Files.writeString(few.resolve("level/0.png"), "text");
    Run.of("train", few, "-o", here.resolve("m"))
        .refused("skipped " + few.resolve("level/0.png"), "the class 'level'");
  }

  private Path messyPhotos() throws IOException {
    Path messy = Samples.photos(here, 2);
    Files.write(
        messy.resolve("level/cut.png"),
        Arrays.copyOf(Files.readAllBytes(messy.resolve("level/0.png")), 60));
    Files.createFile(messy.resolve("level/empty.jpg"));
    return messy;
  }
}
