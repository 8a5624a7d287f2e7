package dev.ventral.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.image.Image;
import dev.ventral.image.ImageSource;
import dev.ventral.internal.cli.report.AtomFigures;
import dev.ventral.internal.cli.report.HeatMaps;
import dev.ventral.internal.cli.report.Pictures;
import dev.ventral.layer.Figure;
import dev.ventral.model.Explanation;
import dev.ventral.model.Model;
import dev.ventral.model.Prediction;
import dev.ventral.model.Recipe;
import dev.ventral.model.Trainer;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ReportsTest {
  @TempDir static Path root;
  static Path photos;
  static Path model;

  @TempDir Path here;

  @BeforeAll
  static void train() throws IOException {
    photos = Samples.photos(root, 4);
    model = Samples.model(root, photos);
  }

  @Test
  void anEvaluationShowsItsMistakesWhereTheyFell() throws IOException {
    Path test = Samples.unseenPhotos(here, 2);
    Samples.stripes(test.resolve("level/<b>odd.png"), false, 100);
    String page = report("evaluate", test, "--model", model);
    assertThat(chart(page, 0).get("names").toString()).isEqualTo("[\"level\",\"upright\"]");
    assertThat(
            chart(page, 1)
                .get("cells")
                .valueStream()
                .map(cell -> cell.valueStream().map(JsonNode::asInt).toList()))
        .containsExactly(List.of(0, 0, 2, 3), List.of(0, 1, 1, 3), List.of(1, 1, 2, 2));
    assertThat(page)
        .contains("83.3%", "level as upright", "&lt;b&gt;odd.png")
        .doesNotContain("<b>odd");
    assertThat(images(page)).isEqualTo(1);
  }

  @Test
  void aModelShowsAtomsPatchesAndCurves() throws IOException {
    String page = report("inspect", model);
    assertThat(page).contains("8 atoms of 3 × 3 pixels", "Add --images DATA");
    assertThat((float) chart(page, 1).at("/series/0/y/2").asDouble())
        .isEqualTo(Model.load(model).arrays("patches").get("history").get(2, 1));
    // One image gives at most one patch for each of the ten upper atoms.
    assertThat(images(report("inspect", model, "--images", photos.resolve("level/0.png"))))
        .isBetween(2L, 11L);
    assertThat(images(page)).isEqualTo(1);
    assertThat(images(report("inspect", model, "--images", photos))).isGreaterThan(11);
  }

  @Test
  void anHmaxModelShowsFiltersAndPrototypesButAKernelCannotExplain() throws IOException {
    Path hmax = here.resolve("hmax.ventral");
    Run.of(
            "train",
            photos,
            "--preset",
            "hmax",
            "--classifier",
            "rbf",
            "--set",
            "input.size=40",
            "--set",
            "c2.count=3",
            "--set",
            "c2.windows=2,4",
            "-o",
            hmax)
        .succeeded();
    String page = report("inspect", hmax);
    assertThat(page).contains("7 × 7 pixels", "37 × 37 pixels", "3 of 3 prototypes of 4 × 4 cells");
    assertThat(images(page)).isEqualTo(16 * 4 + 2 * 3);
    assertThat(Run.of("inspect", hmax).out())
        .contains("c2 keeps 6 prototypes", "as support vectors");
    Run.of("predict", photos, "--model", hmax, "--explain", here.resolve("heat"))
        .refused("cannot be explained");
  }

  @ParameterizedTest
  @CsvSource({"balanced, fisher wide-fisher", "texture, fisher"})
  void aFisherPresetShowsItsGaussiansAndExplains(String preset, String layers) throws IOException {
    List<String> mixtures = List.of(layers.split(" "));
    StringBuilder recipe =
        new StringBuilder("include = '%s'\nlayer.input.size = 52\n".formatted(preset))
            .append("layer.colour-codes = { atoms = 16, samples = 60, iterations = 2 }\n");
    for (String layer : mixtures) {
      recipe.append(
          "layer.%s = { components = 5, dimensions = 8, samples = 30 }\n".formatted(layer));
    }
    Path small = Files.writeString(here.resolve("small.toml"), recipe);
    Path trained = here.resolve("small.ventral");
    Run.of("train", photos, "--config", small, "-o", trained).succeeded();
    String page = report("inspect", trained);
    assertThat(page).contains("16 atoms", "Layer fisher", "The mixture has 5.", "strongest edge");
    assertThat(images(page)).isEqualTo(1 + 5 * mixtures.size());
    Path heat = here.resolve("heat");
    Run.of("predict", photos.resolve("level/0.png"), "--model", trained, "--explain", heat)
        .succeeded();
    assertThat(Samples.files(heat)).anyMatch(file -> file.toString().endsWith(".png"));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7})
  void anEdgeIsDrawnAcrossItsGradient(int bin) {
    Array histogram = Array.zeros(Shape.of(1, 1, 128));
    histogram.data()[bin] = 1;
    BufferedImage edges = AtomFigures.edges(histogram);
    int across = (int) Math.round(9 * Math.cos(Math.PI * bin / 4));
    int down = (int) Math.round(9 * Math.sin(Math.PI * bin / 4));
    assertThat(edges.getRGB(20 + across, 20 + down)).isZero();
    assertThat(edges.getRGB(20 - down, 20 + across)).isNotZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void aStrokeRunsAlongTheBarsOfItsFilter(int orientation) {
    Model model = new Trainer().withoutImages(Recipe.preset("hmax"), "s1");
    Array filter =
        ((Figure.Gallery) model.figures("s1").get(0)).groups().get(15).pictures().get(orientation);
    Array prototype = Array.zeros(Shape.of(1, 1, 4));
    prototype.data()[orientation] = 1;
    BufferedImage stroke = AtomFigures.strokes(prototype);
    for (int[] step : new int[][] {{1, 0}, {1, 1}, {0, 1}, {1, -1}}) {
      boolean onBar =
          filter.get((18 + 5 * step[1]) * 37 + 18 + 5 * step[0], 0) > 0.9 * Pictures.peak(filter);
      assertThat(stroke.getRGB(80 + 40 * step[0], 80 + 40 * step[1]) != 0).isEqualTo(onBar);
    }
  }

  @Test
  void explainingChangesNoPredictionAndMapsEveryImage() throws IOException {
    Path heat = here.resolve("heat");
    Path cut =
        Files.write(
            here.resolve("cut.png"),
            Arrays.copyOf(Files.readAllBytes(photos.resolve("level/0.png")), 60));
    Run explained = Run.of("predict", cut, photos, "--model", model, "--explain", heat);
    Run plain = Run.of("predict", cut, photos, "--model", model);
    assertThat(explained.lines()).hasSize(9).isEqualTo(plain.lines());
    assertThat(explained.err().lines()).containsAll(plain.err().lines().toList());
    assertThat(Dataset.read(heat).size()).isEqualTo(8);
    assertThat(Files.readAllLines(heat.resolve("index.csv")).get(5))
        .startsWith(photos.resolve("upright/0.png") + ",upright,")
        .endsWith(",00004-0.png");
    assertThat(
            images(
                Files.readString(heat.resolve("index.html"))
                    .replaceFirst("(?s).*gallery photographs", "")))
        .isEqualTo(2 * 8);
    BufferedImage pair = ImageIO.read(heat.resolve("00004-0.png").toFile());
    BufferedImage original =
        Pictures.of(
            ImageSource.of(photos.resolve("upright/0.png"))
                .read(image -> Image.of(image.fit(24, 1)))
                .fit(300, 3));
    assertThat(pair.getWidth()).isEqualTo(600);
    assertThat(pair.getRGB(0, 150, 300, 1, null, 0, 300))
        .isEqualTo(original.getRGB(0, 150, 300, 1, null, 0, 300))
        .isNotEqualTo(pair.getRGB(300, 150, 300, 1, null, 0, 300));
  }

  @Test
  void evidenceForIsRedAndEvidenceAgainstIsBlue() {
    Array map = tinted(2, 0, -2);
    assertThat(map.get(0, 0) - map.get(0, 2)).isPositive().isEqualTo(map.get(2, 2) - map.get(2, 0));
    assertThat(map.row(1)).containsOnly(0.5f);
  }

  @Test
  void aTintDoesNotDependOnTheRestOfThePicture() {
    assertThat(tinted(0.1f, 0, 0).row(0)).isEqualTo(tinted(0.1f, 0, 9).row(0));
    assertThat(tinted(0.1f, 0, 0).get(0, 0)).isLessThan(tinted(1, 0, 0).get(0, 0));
  }

  @Test
  void findingsKeepMarkupAsText() throws IOException {
    String page = report("reproduce", "echo", here);
    assertThat(page)
        .contains("<td>80.0 ± 0.5</td><td>83.1</td><td>82.5</td>", "echo.value=80.0")
        .doesNotContain("<img src=x");
    assertThat(chart(page, 1).at("/series/0/name").asString()).isEqualTo(EchoExperiment.MARKUP);
    assertThat(images(page)).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"index.html", "index.csv"})
  void someoneElsesIndexIsNotReplaced(String name) throws IOException {
    Path theirs = Files.writeString(here.resolve(name), "path,label\n");
    Run.of("predict", photos, "--model", model, "--explain", here).refused(name, "another folder");
    assertThat(Samples.files(here)).containsExactly(theirs);
    assertThat(theirs).hasContent("path,label\n");
  }

  private static Array tinted(float... evidence) {
    Array gray = Array.ofRows(new float[] {0.5f, 0.5f, 0.5f}).reshape(1, 3, 1);
    Prediction none = new Prediction(0, "", List.of());
    return HeatMaps.tinted(new Explanation(none, gray, Array.ofRows(evidence).reshape(1, 3, 1), 0))
        .pixels(1, 3, 3);
  }

  private String report(Object... command) throws IOException {
    Path folder = here.resolve("report");
    Run.of(Stream.concat(Stream.of(command), Stream.of("--report", folder)).toArray()).succeeded();
    assertThat(Samples.files(folder)).containsExactly(folder.resolve("index.html"));
    return Files.readString(folder.resolve("index.html"));
  }

  private static JsonNode chart(String page, int index) {
    MatchResult data =
        Pattern.compile("application/json\">([^<]*)</script>")
            .matcher(page)
            .results()
            .toList()
            .get(index);
    return JsonMapper.shared().readTree(data.group(1));
  }

  private static long images(String page) {
    return Pattern.compile("<img [^>]*src=\"data:image/").matcher(page).results().count();
  }
}
