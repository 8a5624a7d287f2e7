package dev.ventral.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ventral.engine.op.Binary;
import dev.ventral.image.ImageSource;
import dev.ventral.layer.Layer;
import dev.ventral.layer.LayerType;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import dev.ventral.testing.Gratings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A model keeps its results when a layer type's mathematics change. */
public class LayerVersionTest {
  private static final String RECIPE =
      "[layer.input]\ntype = 'input'\nsize = 4\n[layer.scaled]\ntype = 'versioned'";
  private static final ImageSource IMAGE = Gratings.dataset(0, 1).images().get(0);

  /** Multiplies by its version. */
  public static final class Versioned implements LayerType {
    static volatile int installed = 1;
    static volatile boolean remembers = true;

    @Override
    public String name() {
      return "versioned";
    }

    @Override
    public int version() {
      return installed;
    }

    @Override
    public List<Setting<?>> settings() {
      return List.of();
    }

    @Override
    public Layer create(Settings settings) {
      return times(installed);
    }

    @Override
    public Layer createOlder(int version, Settings settings) {
      return remembers ? times(version) : LayerType.super.createOlder(version, settings);
    }

    private static Layer times(int factor) {
      return (learned, planner) ->
          (scope, inputs) ->
              Parts.of(scope.apply(Binary.MULTIPLY.with(factor), inputs.get(0).only()));
    }
  }

  @TempDir Path folder;

  @AfterEach
  void reinstall() {
    Versioned.installed = 1;
    Versioned.remembers = true;
  }

  private Path save(Model model) throws IOException {
    Path file = Files.createTempFile(folder, "", ".ventral");
    model.save(file);
    return file;
  }

  private static Model fresh() {
    return new Trainer().withoutImages(Recipe.parse(RECIPE), "scaled");
  }

  private static float[] features(Model model) throws IOException {
    try (Predictor predictor = model.open()) {
      return predictor.features(IMAGE);
    }
  }

  @Test
  void anOlderModelGivesItsOldResultsEvenWhenSavedOrEditedAgain() throws IOException {
    Path file = save(fresh());
    float[] before = features(Model.load(file));
    Versioned.installed = 2;
    assertThat(features(fresh())).isNotEqualTo(before);
    Model old = Model.load(file);
    assertThat(features(old)).isEqualTo(before);
    assertThat(features(Model.load(save(old)))).isEqualTo(before);
    assertThat(features(new Trainer().keeping(old).withoutImages(old.recipe().set(), "scaled")))
        .isEqualTo(before);
  }

  @Test
  void aVersionThatCannotBeReproducedIsRefused() throws IOException {
    Path first = save(fresh());
    Versioned.installed = 2;
    Versioned.remembers = false;
    Path second = save(fresh());
    assertThatThrownBy(() -> Model.load(first))
        .hasMessageContaining("needs version 1 of layer type versioned");
    Versioned.installed = 1;
    assertThatThrownBy(() -> Model.load(second))
        .hasMessageContaining("newer than the one installed");
  }
}
