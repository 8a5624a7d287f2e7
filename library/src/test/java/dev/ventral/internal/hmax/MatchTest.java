package dev.ventral.internal.hmax;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.image.ImageSource;
import dev.ventral.internal.layer.Scenes;
import dev.ventral.model.Model;
import dev.ventral.model.Recipe;
import dev.ventral.model.Trainer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MatchTest {
  private static final Array PICTURE = Scenes.stripes(80, 90, 1, 1);
  private static final Recipe C2 = Scenes.unscaled("hmax", "c2.count=6", "s1.scales=6");

  @ParameterizedTest
  @CsvSource({"hmax, c2, 24", "sift2, sift2, 12"})
  void aPrototypeMatchesItsOwnImageAndNoOther(String preset, String layer, int length) {
    Model model = Scenes.learn(Scenes.unscaled(preset, layer + ".count=6"), PICTURE);

    assertThat(Scenes.values(Scenes.features(model, PICTURE)))
        .hasSize(length)
        .allMatch(distance -> Math.abs(distance) < 2e-3);
    assertThat(Scenes.values(Scenes.features(model, Scenes.stripes(80, 90, 2, 2))))
        .allMatch(distance -> distance > 0.02);
  }

  @Test
  void c2IsTheLeastDistanceOverPaddedBands() {
    Model model = Scenes.learn(C2, PICTURE);
    Array other = Scenes.stripes(37, 52, 2, 2);
    List<Array> bands = Scenes.maps(model, Scenes.source(other), "c1");
    float[] features = Scenes.features(model, other);

    for (int element = 0; element < features.length; element++) {
      Array set = model.arrays("c2").get("prototypes" + element / 6);
      double least = Double.POSITIVE_INFINITY;
      for (Array band : bands) {
        for (int cell = 0; cell < band.shape().rows(); cell++) {
          least =
              Math.min(
                  least,
                  distance(
                      set,
                      element % 6,
                      band,
                      cell / band.shape().extent(1),
                      cell % band.shape().extent(1)));
        }
      }
      assertThat((double) features[element]).isCloseTo(least, within(1e-4));
    }
  }

  @Test
  void regionsRestrictTheSearchToTheirCentres() {
    Model model = Scenes.learn(C2.set("c2.positions=hessian-affine"), PICTURE);
    Array blobs = Blobs.picture(70, 90, Region.Linear.IDENTITY);
    List<Region> regions = HessianAffine.detect(Plane.of(blobs));
    List<Array> bands = Scenes.maps(model, Scenes.source(blobs), "c1");
    float[] features = Scenes.features(model, blobs);

    assertThat(regions).isNotEmpty();
    for (int element = 0; element < features.length; element++) {
      Array set = model.arrays("c2").get("prototypes" + element / 6);
      double least = Double.POSITIVE_INFINITY;
      for (int band = 0; band < bands.size(); band++) {
        for (Region region : regions) {
          int row = Math.max((int) (region.y() + 0.5) / (4 + band) - 1, 0);
          int column = Math.max((int) (region.x() + 0.5) / (4 + band) - 1, 0);
          least = Math.min(least, distance(set, element % 6, bands.get(band), row, column));
        }
      }
      assertThat((double) features[element]).isCloseTo(least, within(1e-4));
    }
  }

  @Test
  void regionsRefuseMapsThatTheirSettingsCannotPlace() {
    Model model =
        Scenes.learn(
            Scenes.unscaled(
                "sift2", "sift2.count=2", "sift.stride=4", "sift2.positions=hessian-affine"),
            PICTURE);

    assertThatThrownBy(() -> Scenes.features(model, PICTURE))
        .hasMessageContaining("set strides and offsets");
  }

  @Test
  void anyMapIsADescriptor() {
    Recipe pixels =
        Recipe.parse(
            """
            [layer.input]
            type = "input"
            size = "none"
            color = "rgb"

            [layer.patches]
            type = "match"
            windows = [3]
            count = 5
            source = 0
            """);
    Model model = Scenes.learn(pixels, PICTURE);

    assertThat(model.arrays("patches").get("prototypes0").shape()).isEqualTo(Shape.of(5, 3, 3, 3));
    assertThat(Scenes.values(Scenes.features(model, PICTURE)))
        .hasSize(5)
        .allMatch(distance -> distance < 2e-3);
  }

  @Test
  void prototypesAreDistinctWhenFewImagesCanGiveAny() {
    Array[] pictures = new Array[12];
    Arrays.setAll(pictures, i -> i == 7 ? PICTURE : Array.zeros(Shape.of(30 + i, 30, 1)));
    Array set =
        Scenes.learn(C2.set("c2.windows=8", "c2.count=40"), pictures)
            .arrays("c2")
            .get("prototypes0")
            .reshape(40, 256);

    assertThat(IntStream.range(0, 40).mapToObj(row -> set.rows(row, row + 1)))
        .doesNotHaveDuplicates();
  }

  @Test
  void imagesNarrowerThanThePrototypesStillGiveSome() {
    Array strip = Scenes.stripes(24, 90, 1, 0);

    assertThat(Scenes.values(Scenes.features(Scenes.learn(C2, strip), strip)))
        .hasSize(24)
        .allMatch(distance -> distance < 2e-3);
  }

  @Test
  void tinyOrBlankTrainingImagesNameTheSizeNeeded() {
    assertThatThrownBy(
            () -> Scenes.learn(C2, Scenes.stripes(5, 5, 0, 0), Array.zeros(Shape.of(90, 90, 1))))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("blank or too small")
        .hasMessageContaining("at least 30 pixels");
  }

  @Test
  void morePrototypesThanTheHeapHoldsAreRefused() {
    String windows = "c2.windows=" + String.join(",", Collections.nCopies(100, "64"));

    assertThatThrownBy(() -> Scenes.learn(C2.set(windows, "c2.count=100000"), PICTURE))
        .hasMessageContaining("sampling c2 needs");
  }

  @Test
  void theSourceMustBeAPart() {
    assertThatThrownBy(() -> Scenes.learn(C2.set("s1.scales=2"), PICTURE))
        .hasMessageContaining("source 1")
        .hasMessageContaining("choose 0 to 0");
  }

  @Test
  void aFolderGivesPrototypesWithoutTrainingImages(@TempDir Path folder) throws IOException {
    Path file = Scenes.write(PICTURE, folder.resolve("one.png"));
    Model model = new Trainer(Scenes.JOB).withoutImages(C2.withPrototypes(folder), "c2");

    assertThat(Scenes.values(Scenes.maps(model, ImageSource.of(file), "c2").get(0).data()))
        .hasSize(24)
        .allMatch(distance -> distance < 2e-3);
  }

  /** The window at a cell starts side / 2 − 1 cells before it. */
  static double distance(Array set, int prototype, Array band, int row, int column) {
    int side = set.shape().extent(1);
    double squared = 0;
    for (int cell = 0; cell < side * side; cell++) {
      for (int angle = 0; angle < 4; angle++) {
        double value =
            Scenes.at(
                band, row + cell / side - side / 2 + 1, column + cell % side - side / 2 + 1, angle);
        squared += Math.pow(value - set.get(prototype * side * side + cell, angle), 2);
      }
    }
    return Math.sqrt(squared);
  }
}
