package dev.ventral.internal.hmax;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.engine.Array;
import dev.ventral.internal.layer.Scenes;
import dev.ventral.job.Job;
import dev.ventral.model.Maps;
import dev.ventral.model.Model;
import dev.ventral.model.Predictor;
import dev.ventral.model.Recipe;
import dev.ventral.model.Trainer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DistanceMapsTest {
  private static final int COUNT = 3;
  private static final Array PICTURE = Scenes.stripes(44, 50, 1, 1);
  private static final Array OTHER = Scenes.stripes(23, 31, 2, 2);
  private static final Recipe HMAX = Scenes.small("hmax").set("c2.count=" + COUNT);

  @TempDir Path folder;

  @Test
  void s2HoldsEveryDistanceOfEverySizeAndBand() {
    Model model = Scenes.learn(HMAX, PICTURE);
    List<Maps> layers = maps(model, Scenes.JOB, OTHER, "s2", "c1");
    Map<String, Array> s2 = layers.get(0).parts();
    assertThat(s2.keySet())
        .containsExactly("size2-band0", "size2-band1", "size4-band0", "size4-band1");
    for (Array set : model.arrays("c2").values()) {
      layers
          .get(1)
          .parts()
          .forEach(
              (name, band) -> {
                Array map = s2.get("size" + set.shape().extent(1) + "-" + name);
                assertThat(map.shape()).isEqualTo(band.shape().withColumns(COUNT));
                int across = band.shape().extent(1);
                for (int i = 0; i < map.data().length; i++) {
                  int cell = i / COUNT;
                  assertThat((double) map.data()[i])
                      .isCloseTo(
                          MatchTest.distance(set, i % COUNT, band, cell / across, cell % across),
                          within(1e-4));
                }
              });
    }
  }

  /** The picture that the prototypes were cut from has distances of 0, where rounding is worst. */
  @ParameterizedTest(name = "{0}, {1}, {4}")
  @CsvSource({
    "cpu, hmax, c2, s2, grid",
    "reference, hmax, c2, s2, grid",
    "cpu, hmax, c2, s2, hessian-affine",
    "cpu, sift2, sift2, sift2-distances, grid"
  })
  void theLeastOfTheMapsIsTheFeature(
      String engine, String preset, String layer, String stage, String positions) {
    Recipe recipe = Scenes.small(preset).set(layer + ".positions=" + positions);
    Model model = Scenes.learn(recipe, PICTURE);
    List<Array> pictures =
        positions.equals("grid")
            ? List.of(PICTURE, OTHER)
            : List.of(Blobs.picture(70, 90, Region.Linear.IDENTITY));
    for (Array picture : pictures) {
      List<Maps> layers = maps(model, Scenes.JOB.withEngine(engine), picture, stage, layer);
      List<Array> maps = List.copyOf(layers.get(0).parts().values());
      int perSet = maps.size() / model.arrays(layer).size();
      int count = maps.get(0).shape().columns();
      float[] features = layers.get(1).parts().get(layer).data();
      for (int element = 0; element < features.length; element++) {
        int set = element / count;
        int prototype = element % count;
        assertThat(
                maps.subList(set * perSet, (set + 1) * perSet).stream()
                    .flatMapToDouble(
                        map ->
                            IntStream.range(0, map.shape().rows())
                                .mapToDouble(place -> map.get(place, prototype)))
                    .min())
            .hasValue(features[element]);
      }
    }
  }

  @Test
  void theCacheTellsS2FromC2() {
    Model model = Scenes.learn(HMAX, PICTURE);
    Job cached = Scenes.JOB.withCache(folder);
    maps(model, cached, OTHER, "c2");
    assertThat(maps(model, cached, OTHER, "s2")).isEqualTo(maps(model, Scenes.JOB, OTHER, "s2"));
  }

  @Test
  void s2IsInNoRecipeSoModelsAlreadySavedHaveIt() throws IOException {
    Path file = folder.resolve("model.ventral");
    Scenes.learn(HMAX, PICTURE).save(file);
    Model model = Model.load(file);
    assertThat(model.recipe().toToml()).doesNotContain("s2");
    assertThat(maps(model, Scenes.JOB, OTHER, "s2").get(0).parts()).hasSize(4);
  }

  @Test
  void s2NeedsPrototypesAndTakesThemFromAFolder() throws IOException {
    Trainer trainer = new Trainer(Scenes.JOB);
    assertThatThrownBy(() -> trainer.withoutImages(HMAX, "s2")).hasMessageContaining("prototypes");

    Scenes.write(PICTURE, folder.resolve("picture.png"));
    Model model =
        trainer.withoutTraining(
            HMAX.withPrototypes(folder), List.of("s1", "s2"), Scenes.unlabelled(OTHER));
    assertThat(maps(model, Scenes.JOB, OTHER, "s2").get(0).parts()).hasSize(4);
  }

  private static List<Maps> maps(Model model, Job job, Array picture, String... layers) {
    try (Predictor predictor = model.open(job)) {
      return predictor.maps(Stream.of(Scenes.source(picture)), List.of(layers)).toList().get(0);
    }
  }
}
