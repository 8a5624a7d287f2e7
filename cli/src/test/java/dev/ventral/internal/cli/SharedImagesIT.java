package dev.ventral.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Puts the public test images through the packaged program, and checks the pixels it takes in. */
class SharedImagesIT {
  private static final List<String> MEANS = List.of("mean_r", "mean_g", "mean_b");
  private static final List<String> QUADRANTS =
      List.of("top_left", "top_right", "bottom_left", "bottom_right");

  /** The table's figures are rounded, and its CMYK rows leave the tolerance open. */
  private static final double ROUNDING = 0.05;

  private static final double CMYK_TOLERANCE = 2;

  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> everyImageGivesItsExpectedResult() throws Exception {
    String data = System.getenv("VENTRAL_TEST_DATA");
    assumeTrue(data != null, "VENTRAL_TEST_DATA is not set");
    Path images = Path.of(data, "images").toAbsolutePath().normalize();
    Files.writeString(
        folder.resolve("pixels.toml"),
        "[layer.input]\ntype = 'input'\nsize = 'none'\ncolor = 'rgb'\n");

    Run run = extract(images, "all", "auto");
    Map<String, Map<String, Array>> maps = MapFiles.read(folder.resolve("all"));
    // This one spans under two eight-bit levels of the range that the other 16-bit images fill.
    Path dim = images.resolve("tiff/16bit.cropped.tif");
    assertThat(maps).doesNotContainKey(dim.toString());
    assertThat(run.err()).containsPattern("16bit.cropped.tif.*leave it blank");
    maps.putAll(overStatedRange(dim, "0,65535"));
    // The two float images share a range, that of the one from −π to π. The table clips to 0 to 1.
    Path angles = images.resolve("tiff/10ct_32bit_128.tiff");
    float[] stretched = maps.get(angles.toString()).get("input").data();
    assertThat(IntStream.range(0, stretched.length).mapToDouble(i -> 255 * stretched[i]).average())
        .hasValueCloseTo(133.87, within(ROUNDING));
    maps.putAll(overStatedRange(angles, "0,1"));
    maps.putAll(overStatedRange(images.resolve("tiff/floatingpoint-32bit.tif"), "0,1"));

    List<Map<String, String>> expected = table(images.resolve("expected.tsv"));
    assertThat(expected).hasSize(56);
    assertThat(maps).hasSize(55);
    return expected.stream()
        .map(
            row ->
                DynamicTest.dynamicTest(
                    row.get("file"),
                    () -> {
                      Path image = images.resolve(row.get("file"));
                      if (row.get("kind").equals("refuse")) {
                        assertThat(maps).doesNotContainKey(image.toString());
                        assertThat(run.err()).contains(image.toString(), "HEIC", "convert");
                      } else {
                        check(maps.get(image.toString()).get("input"), row);
                      }
                    }));
  }

  private Map<String, Map<String, Array>> overStatedRange(Path image, String range)
      throws Exception {
    extract(image, "one", range);
    return MapFiles.read(folder.resolve("one"));
  }

  private Run extract(Path data, String output, String range) throws Exception {
    return Program.ventral(
            folder,
            "extract",
            data,
            "--config=pixels.toml",
            "--set=input.range=" + range,
            "-o",
            output)
        .run()
        .succeeded();
  }

  private static void check(Array pixels, Map<String, String> row) {
    int width = Integer.parseInt(row.get("width"));
    int height = Integer.parseInt(row.get("height"));
    assertThat(pixels.shape()).isEqualTo(Shape.of(height, width, 3));
    double[] channels = new double[3];
    double[] quadrants = new double[4];
    int[] counts = new int[4];
    for (int i = 0; i < pixels.data().length; i++) {
      int quadrant = (i / 3 / width < height / 2 ? 0 : 2) + (i / 3 % width < width / 2 ? 0 : 1);
      channels[i % 3] += 255.0 * pixels.data()[i] / (width * height);
      quadrants[quadrant] += 255.0 * pixels.data()[i];
      counts[quadrant]++;
    }
    for (int c = 0; c < 3; c++) {
      assertClose(channels[c], row, MEANS.get(c));
    }
    for (int q = 0; q < 4 && width > 1; q++) {
      assertClose(quadrants[q] / counts[q], row, QUADRANTS.get(q));
    }
  }

  private static void assertClose(double actual, Map<String, String> row, String column) {
    String stated = row.get("tolerance");
    double tolerance = stated.isEmpty() ? CMYK_TOLERANCE : Double.parseDouble(stated) + ROUNDING;
    assertThat(actual).as(column).isCloseTo(Double.parseDouble(row.get(column)), within(tolerance));
  }

  private static List<Map<String, String>> table(Path file) throws IOException {
    List<String[]> lines =
        Files.readAllLines(file).stream().map(line -> line.split("\t", -1)).toList();
    return lines.stream()
        .skip(1)
        .map(
            cells ->
                IntStream.range(0, cells.length)
                    .boxed()
                    .collect(Collectors.toMap(i -> lines.get(0)[i], i -> cells[i])))
        .toList();
  }
}
