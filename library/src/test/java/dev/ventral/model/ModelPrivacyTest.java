package dev.ventral.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ventral.dataset.Dataset;
import dev.ventral.testing.Gratings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a model tells whoever gets it. */
class ModelPrivacyTest {
  private static final Dataset TRAINING = Gratings.dataset(0, 3);
  private static final Recipe HMAX =
      Recipe.preset("hmax").set("input.size=40", "c2.count=3", "c2.windows=2");

  @TempDir Path folder;

  @Test
  void dictionariesKeepNothingOfSingleImages() {
    Model model = new Trainer().train(Gratings.TINY, TRAINING);
    assertThat(model.arrays("a2-codes")).containsOnlyKeys("atoms", "history");
    assertThat(model.retained()).isEmpty();
  }

  @Test
  void anOldModelOwnsUpToItsCropsAndDoesNotPassThemOn() throws IOException {
    Model old = Model.load(Path.of("src/test/resources/format-1/linear.ventral"));
    List<String> cropped =
        old.recipe().layers().stream()
            .map(Recipe.Step::name)
            .filter(layer -> old.arrays(layer).containsKey("patches"))
            .toList();
    Model retrained = new Trainer().keeping(old).train(old.recipe(), Gratings.dataset(0, 6));
    assertThat(cropped)
        .isNotEmpty()
        .allSatisfy(
            layer -> {
              assertThat(old.retained().get(layer)).contains("crops");
              assertThat(retrained.arrays(layer)).containsOnlyKeys("atoms", "history");
            });
  }

  @Test
  void aModelHoldsPrototypesButNotTheirPath() throws IOException {
    Path secret = folder.resolve("patient-4711");
    Gratings.write(secret.resolve("a.jpg"), 0, 20);
    Recipe recipe = HMAX.withPrototypes(secret);
    Model model = new Trainer().train(recipe, TRAINING);
    Path file = folder.resolve("m.ventral");
    model.save(file);
    assertThat(Files.readString(file, StandardCharsets.ISO_8859_1))
        .doesNotContain("patient", folder.toString());
    assertThat(model.retained().get("c2")).contains("3 prototypes");

    Trainer keeping = new Trainer().keeping(Model.load(file));
    assertThat(keeping.train(recipe, TRAINING).arrays("c2")).isEqualTo(model.arrays("c2"));
    assertThat(keeping.train(model.recipe(), TRAINING).arrays("c2")).isEqualTo(model.arrays("c2"));
    assertThatThrownBy(() -> keeping.train(HMAX.withPrototypes(folder), TRAINING))
        .hasMessageContaining("c2 cannot change");
    assertThatThrownBy(() -> new Trainer().train(model.recipe(), TRAINING))
        .hasMessageContaining("give them again");
  }
}
