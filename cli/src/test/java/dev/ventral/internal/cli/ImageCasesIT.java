package dev.ventral.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import java.awt.image.BufferedImage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Puts images that are easily misread through the packaged program. */
class ImageCasesIT {
  @TempDir Path folder;

  /** Every preset shares the input layer, and this one learns in seconds. */
  @ParameterizedTest
  @ValueSource(strings = {"float-range", "signed-int/int32", "channels/imagej"})
  void shapesAreToldApartAsInEightBits(String name) throws Exception {
    Run run =
        Program.ventral(folder, "evaluate", data(name), "--train=5", "--test=3", "--preset=hmax")
            .run();
    assertThat(run.succeeded().out()).contains("Accuracy: 100.0%");
    assertThat(run.err()).doesNotContain("skipped");
  }

  @Test
  void signedShortsGiveResponsesOfTheUsualSize() throws Exception {
    assertThat(meanC1("signed-int/int16") / meanC1("control-8bit")).isBetween(0.5, 2.0);
  }

  @Test
  void threeOmeChannelsAreThreeColours() throws Exception {
    Array pixels = pixels("channels/three.ome.tif");
    assertThat(pixels.shape()).isEqualTo(Shape.of(40, 40, 3));
    // Its pages are uncompressed, one after another from this byte.
    double[] stored = levels("channels/three.ome.tif", 224);
    for (int i = 0; i < pixels.data().length; i++) {
      assertThat((double) pixels.data()[i]).isCloseTo(stored[i % 3 * 1600 + i / 3], within(1e-6));
    }
  }

  @Test
  void whiteIsZeroIsInvertedAndThenLaidOverWhite() throws Exception {
    Array pixels = pixels("odd-images/white-is-zero-alpha.tif");
    assertThat(pixels.shape()).isEqualTo(Shape.of(53, 75, 3));
    double[] grayAndAlpha = levels("odd-images/white-is-zero-alpha.tif", 272);
    for (int i = 0; i < pixels.data().length; i++) {
      double gray = 1 - grayAndAlpha[i / 3 * 2];
      double alpha = grayAndAlpha[i / 3 * 2 + 1];
      assertThat((double) pixels.data()[i]).isCloseTo(gray * alpha + 1 - alpha, within(1e-6));
    }
  }

  @Test
  void aGifWithAZeroedTailIsSkipped() throws Exception {
    Run run = Program.ventral(folder, "scan", data("odd-images")).run().succeeded();
    assertThat(run.out()).containsPattern("zeroed-tail.gif: .*damaged").contains("1 file skipped");
  }

  @Test
  void aSoundImageThatDoesNotFitTheHeapIsAnError() throws Exception {
    Path large = folder.resolve("large.jpg");
    ImageIO.write(
        new BufferedImage(6000, 6000, BufferedImage.TYPE_BYTE_GRAY), "jpg", large.toFile());
    Path small = Samples.stripes(folder.resolve("small.png"), true, 1);
    Program.ventral(folder, "extract", small, large, "--preset=hmax", "--layer=c1", "-o", "maps")
        .with("JAVA_OPTS", "-Xmx48m")
        .run()
        .failed(1, "large.jpg", "-Xmx");
    assertThat(folder.resolve("maps/index.csv")).doesNotExist();
  }

  private double meanC1(String name) throws Exception {
    return extract(name, "--layer=c1").values().stream()
        .flatMap(bands -> bands.values().stream())
        .map(Array::data)
        .flatMapToDouble(values -> IntStream.range(0, values.length).mapToDouble(i -> values[i]))
        .average()
        .orElseThrow();
  }

  private Array pixels(String name) throws Exception {
    return extract(name, "--layer=input", "--set=input.color=rgb", "--set=input.size=none")
        .get(data(name).toString())
        .get("input");
  }

  private Map<String, Map<String, Array>> extract(String name, String... flags) throws Exception {
    Path maps = Files.createTempDirectory(folder, "maps");
    List<Object> args =
        new ArrayList<>(List.of("extract", data(name), "--preset=hmax", "-o", maps));
    args.addAll(List.of(flags));
    Program.ventral(folder, args.toArray()).run().succeeded();
    return MapFiles.read(maps);
  }

  private static double[] levels(String name, int from) throws Exception {
    byte[] file = Files.readAllBytes(data(name));
    return IntStream.range(from, file.length).mapToDouble(i -> (file[i] & 0xff) / 255.0).toArray();
  }

  private static Path data(String name) {
    String data = System.getenv("VENTRAL_TEST_DATA");
    assumeTrue(data != null, "VENTRAL_TEST_DATA is not set");
    return Path.of(data, "cases", name).toAbsolutePath().normalize();
  }
}
