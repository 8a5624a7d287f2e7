package dev.ventral.internal.hmax;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.image.ImageSource;
import dev.ventral.internal.layer.Scenes;
import dev.ventral.model.Model;
import dev.ventral.model.Prediction;
import dev.ventral.model.Predictor;
import dev.ventral.model.Recipe;
import dev.ventral.model.Trainer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The presets of the HMAX family from end to end, at a small size. */
class PresetsTest {
  private static final Dataset TRAINING = Scenes.labelled(12, 3, 40, 0);
  private static final Dataset TEST = Scenes.labelled(6, 3, 42, 100);

  @TempDir Path folder;

  @ParameterizedTest(name = "{0} with {1}")
  @CsvSource({
    "hmax, linear",
    "sift2, linear",
    "fusion, linear",
    "slf, linear",
    "v1like, linear",
    "sift, linear",
    "fusion, rbf",
    "fusion, mkl"
  })
  void trainsSavesReopensAndPredicts(String preset, String classifier) throws IOException {
    check(Scenes.small(preset).withClassifier(classifier));
  }

  @ParameterizedTest
  @ValueSource(strings = {"incremental", "grouped"})
  void theDocumentedRecipeFusesAnHmpPathWithC2AndSift2(String form) throws IOException {
    String page = Files.readString(Path.of("../docs/hmax.md"));
    int start = page.indexOf("```toml\n# An HMP path") + "```toml\n".length();
    Recipe recipe = Recipe.parse(page.substring(start, page.indexOf("```", start)));

    Model model =
        check(
            recipe.set(
                "input.size=none",
                "codes.atoms=16",
                "codes.samples=600",
                "codes.iterations=2",
                "c2.count=4",
                "sift2.count=8",
                "fusion.form=" + form));

    assertThat(model.arrays("fusion").keySet())
        .filteredOn(name -> name.startsWith("templates"))
        .hasSize(form.equals("grouped") ? 1 : 2);
  }

  @ParameterizedTest
  @CsvSource({
    "hmax, c2.positions=hessian-affine",
    "sift2, sift2.positions=hessian-affine",
    "fusion, input.minimum=1",
    "slf, input.minimum=1",
    "v1like, input.minimum=1",
    "sift, input.minimum=1"
  })
  void tinyAndBlankImagesGiveFiniteFeatures(String preset, String setting) {
    List<ImageSource> odd =
        Stream.of(
                Scenes.stripes(1, 1, 0, 0),
                Scenes.stripes(2, 45, 0, 0),
                Scenes.stripes(13, 13, 0, 0),
                Array.zeros(Shape.of(30, 20, 1)))
            .map(Scenes::source)
            .toList();
    try (Predictor predictor =
        new Trainer(Scenes.JOB)
            .learn(Scenes.small(preset).set(setting), TRAINING)
            .open(Scenes.JOB)) {
      assertThat(predictor.features(odd.stream()))
          .hasSize(odd.size())
          .allMatch(features -> Scenes.values(features.values().data()).allMatch(Double::isFinite));
    }
  }

  private Model check(Recipe recipe) throws IOException {
    Model model = new Trainer(Scenes.JOB).train(recipe, TRAINING);
    model.save(folder.resolve("model.ventral"));
    try (Predictor fresh = model.open(Scenes.JOB);
        Predictor reopened =
            Model.load(folder.resolve("model.ventral")).open(Scenes.JOB.withThreads(2))) {
      List<Prediction> predictions = reopened.predict(TEST.images().stream()).toList();
      assertThat(predictions).isEqualTo(fresh.predict(TEST.images().stream()).toList());
      assertThat(predictions)
          .extracting(Prediction::label)
          .isEqualTo(TEST.entries().stream().map(Dataset.Entry::label).toList());
    }
    return model;
  }
}
