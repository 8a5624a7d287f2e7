package dev.ventral.internal.hmax;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.internal.layer.Scenes;
import dev.ventral.model.Model;
import dev.ventral.model.Recipe;
import dev.ventral.model.Trainer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import us.hebi.matlab.mat.format.Mat5;
import us.hebi.matlab.mat.types.MatFile;

class PatchSetsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"version5.mat", "version73.mat"})
  void readsEveryValueIntoItsPlace(String name) throws IOException {
    List<Array> sets = PatchSets.read(fixture(name), 4);

    assertThat(sets)
        .extracting(Array::shape)
        .containsExactly(Shape.of(2, 3, 3, 4), Shape.of(3, 2, 2, 4));
    for (Array set : sets) {
      int side = set.shape().extent(1);
      for (int at = 0; at < set.data().length; at++) {
        int cell = at / 4;
        int place =
            1000 * (cell / side / side) + 100 * (cell / side % side) + 10 * (cell % side) + at % 4;
        assertThat(set.data()[at]).isEqualTo((float) place);
      }
    }
  }

  @Test
  void featuresFollowTheFilesOrderAndNeedNoTrainingImages() throws IOException {
    Path file = fixture("version73.mat");
    Model model =
        new Trainer(Scenes.JOB).withoutImages(Recipe.preset("hmax").withPrototypes(file), "c2");
    Files.delete(file);
    float[] features = Scenes.features(model, Array.zeros(Shape.of(20, 30, 1)));

    // A black image has a C1 of zeros, so each distance is the prototype's norm.
    List<Double> norms = new ArrayList<>();
    for (Array set : PatchSets.read(fixture("version5.mat"), 4)) {
      Array rows = set.reshape(set.shape().extent(0), set.data().length / set.shape().extent(0));
      IntStream.range(0, rows.shape().rows())
          .forEach(row -> norms.add(Math.sqrt(Scenes.values(rows.row(row)).map(x -> x * x).sum())));
    }
    assertThat(Scenes.values(features))
        .zipSatisfy(norms, (found, norm) -> assertThat(found).isCloseTo(norm, within(1e-5 * norm)));
  }

  @Test
  void aLoneCellArrayMayHaveAnyName() throws IOException {
    assertThat(PatchSets.read(write(16, 3, 1, "mine"), 4))
        .extracting(Array::shape)
        .containsExactly(Shape.of(3, 2, 2, 4));
    assertThat(PatchSets.read(write(16, 3, 1, "mine", "patches"), 4)).hasSize(1);
  }

  @Test
  void faultsAreNamed() throws IOException {
    assertRefused(write(16, 3, 1), "no cell array");
    assertRefused(write(16, 3, 1, "a", "b"), "the cell arrays [a, b]");
    assertRefused(write(3, 16, 1, "patches"), "transpose it");
    assertRefused(write(16, 3, Double.NaN, "patches"), "NaN in column 1");
    assertRefused(Files.writeString(folder.resolve("text.mat"), "1 2 3"), "not a whole MAT-file");
    for (String name : List.of("version5.mat", "version73.mat")) {
      byte[] whole = Files.readAllBytes(fixture(name));
      assertRefused(
          Files.write(folder.resolve(name), Arrays.copyOf(whole, whole.length / 2)),
          "not a whole MAT-file");
    }
  }

  @Test
  void orientationsMustAgreeWithTheFile() throws IOException {
    Recipe recipe =
        Recipe.preset("hmax").set("s1.orientations=6").withPrototypes(fixture("version5.mat"));
    Model model = new Trainer(Scenes.JOB).withoutImages(recipe, "c2");

    assertThatThrownBy(() -> Scenes.features(model, Scenes.stripes(20, 20, 0, 0)))
        .hasMessageContaining("4 channels but the input has 6");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sift2", "slf", "sift"})
  void otherPresetsTakeNoPatchSet(String preset) throws IOException {
    Recipe recipe = Recipe.preset(preset).withPrototypes(fixture("version5.mat"));

    assertThatThrownBy(() -> new Trainer(Scenes.JOB).withoutImages(recipe, preset))
        .hasMessageContaining("name a folder");
  }

  private static void assertRefused(Path file, String cause) {
    assertThatThrownBy(() -> PatchSets.read(file, 4))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(file.toString())
        .hasMessageContaining(cause);
  }

  private Path write(int rows, int columns, double first, String... names) throws IOException {
    MatFile mat = Mat5.newMatFile().addArray("note", Mat5.newString("patch set"));
    for (String name : names) {
      us.hebi.matlab.mat.types.Matrix matrix = Mat5.newMatrix(rows, columns);
      matrix.setDouble(0, first);
      mat.addArray(name, Mat5.newCell(1, 1).set(0, matrix));
    }
    return Mat5.writeToFile(mat, Files.createTempFile(folder, "set", ".mat").toFile()).toPath();
  }

  private Path fixture(String name) throws IOException {
    try (InputStream in = PatchSetsTest.class.getResourceAsStream(name)) {
      return Files.write(folder.resolve(name), in.readAllBytes());
    }
  }
}
