package dev.ventral.internal.hmax;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.image.ImageSource;
import dev.ventral.internal.layer.NaiveS1;
import dev.ventral.internal.layer.Scenes;
import dev.ventral.model.Model;
import dev.ventral.model.Predictor;
import dev.ventral.model.Recipe;
import dev.ventral.model.Trainer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class C1Test {
  private static final double[] DEGREES = {90, -45, 0, 45};

  @ParameterizedTest(name = "{0} at size {1}")
  @CsvSource({
    "butterfly/image_0001.jpg, 140",
    "minaret/image_0001.jpg, 140",
    "Leopards/image_0001.jpg, none"
  })
  void matchesFloat64OnPhotos(String name, String size) {
    check(Scenes.photo(name), Recipe.preset("hmax").set("input.size=" + size));
  }

  @ParameterizedTest(name = "{0} x {1}")
  @CsvSource({"1, 1", "9, 50", "41, 23"})
  void matchesFloat64WhereFiltersOutgrowTheImage(int height, int width) {
    check(Scenes.source(Scenes.stripes(height, width, 1, 0)), Scenes.unscaled("hmax"));
  }

  @Test
  void countsOfScalesAndOrientationsAreSettings() {
    Model model =
        new Trainer(Scenes.JOB)
            .withoutImages(Scenes.unscaled("hmax", "s1.scales=3", "s1.orientations=6"), "c1");
    try (Predictor predictor = model.open(Scenes.JOB)) {
      List<ImageSource> image = List.of(Scenes.source(Scenes.stripes(21, 30, 0, 0)));
      assertThat(predictor.maps(image.stream(), "s1").toList().get(0).parts())
          .containsOnlyKeys("scale0", "scale1", "scale2");
      Map<String, Array> bands = predictor.maps(image.stream(), "c1").toList().get(0).parts();
      assertThat(bands.keySet()).containsExactly("band0", "band1");
      assertThat(bands.values())
          .extracting(Array::shape)
          .containsExactly(Shape.of(6, 8, 6), Shape.of(5, 6, 6));
    }
  }

  private static void check(ImageSource source, Recipe recipe) {
    Model model = new Trainer(Scenes.JOB).withoutImages(recipe, "c1");
    Array image = Scenes.maps(model, source, "input").get(0);
    List<Array> bands = Scenes.maps(model, source, "c1");
    assertThat(bands).hasSize(8);
    double worst = 0;
    for (int band = 0; band < 8; band++) {
      int stride = 4 + band;
      int down = (image.shape().extent(0) + stride - 1) / stride;
      int across = (image.shape().extent(1) + stride - 1) / stride;
      assertThat(bands.get(band).shape()).isEqualTo(Shape.of(down, across, 4));
      for (int angle = 0; angle < 4; angle++) {
        double[][] small = NaiveS1.responses(image, 2 * band, DEGREES[angle]);
        double[][] large = NaiveS1.responses(image, 2 * band + 1, DEGREES[angle]);
        for (int cell = 0; cell < down * across; cell++) {
          int top = cell / across * stride;
          int left = cell % across * stride;
          double expected =
              Math.max(
                  maximum(small, top, left, 2 * stride), maximum(large, top, left, 2 * stride));
          worst = Math.max(worst, Math.abs(expected - bands.get(band).get(cell, angle)));
        }
      }
    }
    assertThat(worst).isBetween(0.0, 1e-4);
  }

  private static double maximum(double[][] map, int top, int left, int side) {
    return Stream.of(map)
        .skip(top)
        .limit(side)
        .flatMapToDouble(row -> Arrays.stream(row).skip(left).limit(side))
        .max()
        .orElseThrow();
  }
}
