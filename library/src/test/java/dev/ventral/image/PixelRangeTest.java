package dev.ventral.image;

import static dev.ventral.image.Inputs.JOB;
import static dev.ventral.image.Inputs.SIDE;
import static dev.ventral.image.Inputs.assertShows;
import static dev.ventral.image.Inputs.learnedFrom;
import static dev.ventral.image.Inputs.levels;
import static dev.ventral.image.Inputs.scaled;
import static dev.ventral.image.Inputs.seen;
import static dev.ventral.image.Inputs.seenBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.image.Tiffs.Page;
import dev.ventral.internal.io.Programs;
import dev.ventral.model.Features;
import dev.ventral.model.Model;
import dev.ventral.model.Predictor;
import dev.ventral.model.Trainer;
import dev.ventral.testing.Recorder;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PixelRangeTest {
  private static final double[] PICTURE = levels(1);

  @TempDir Path folder;

  @ParameterizedTest(name = "{0} from {1} to {2}")
  @CsvSource({
    "float32, 20, 40", "float32, -1, 1", "float32, 0, 255", "float64, 1e-9, 5e-9",
    "int16, -1000, 20", "int32, 0, 255", "int32, -70000, 900000", "int64, -255e9, 0",
    "uint12, 0, 4095", "uint16, 0, 4095", "uint16, 300, 555", "uint32, 1e9, 4e9"
  })
  void wideSamplesFillTheRange(String type, double low, double high) throws IOException {
    assertShows(seen(tiff(type, low, high)), PICTURE);
  }

  @Test
  void everyCompressionAndFormatFollowsTheRule() throws Exception {
    Programs.python(
        folder,
        """
        import numpy as np
        from PIL import Image
        levels = np.array(%s).reshape(8, 8)
        twelve = Image.fromarray(np.round(levels * 4095).astype("u2"))
        twelve.save("twelve.png")
        twelve.save("twelve.pgm")
        floats = Image.fromarray((20 + 20 * levels).astype("f4"))
        integers = Image.fromarray((1e6 * levels - 5e5).astype("i4"))
        for image, predictor in [(twelve, 2), (integers, 2), (floats, 3)]:
            for name in ["tiff_lzw", "tiff_adobe_deflate", "packbits"]:
                image.save(f"{name}{predictor}{len(image.mode)}.tif", compression=name)
            predicted = f"predicted{predictor}{len(image.mode)}.tif"
            image.save(predicted, compression="tiff_lzw", tiffinfo={317: predictor, 278: 3})
        """
            .formatted(Arrays.toString(PICTURE)));
    assertThat(Programs.names(folder)).hasSize(14);
    for (String name : Programs.names(folder)) {
      assertShows(seen(ImageSource.of(folder.resolve(name))), PICTURE);
    }
  }

  @Test
  void aSavedModelKeepsItsRangeSoThatADimImageStaysDim() throws IOException {
    Path file = folder.resolve("model.ventral");
    learnedFrom(List.of(tiff("float32", 20, 35), tiff("float32", 25, 40))).save(file);
    assertShows(seenBy(Model.load(file), tiff("float32", 25, 30)), scaled(PICTURE, 0.25, 0.5));
  }

  @Test
  void dataThatMostlyFillAUsualScaleKeepIt() throws IOException {
    assertShows(seen(tiff("float32", 0.1, 0.8)), scaled(PICTURE, 0.1, 0.8));
    assertShows(seen(tiff("uint16", 409.5, 3276)), scaled(PICTURE, 0.1, 0.8));
  }

  @Test
  void eightBitImagesAreNeverStretched() throws IOException {
    ImageSource dim = tiff("uint8", 100, 120);
    float[] stored = Pictures.pixels(dim).data();
    assertThat(seen(dim)).isEqualTo(stored);
    assertThat(seen(dim, "input.range=0,10")).isEqualTo(stored);
    assertThat(seenBy(learnedFrom(List.of(tiff("float32", 20, 40))), dim)).isEqualTo(stored);
  }

  @Test
  void aStatedRangeIsUsedAndMayClip() throws IOException {
    ImageSource scan = tiff("int16", -1000, 1550);
    assertShows(
        seen(scan, "input.range=-1000,20"),
        Arrays.stream(PICTURE).map(level -> Math.min(1, 2.5 * level)).toArray());
    assertThatThrownBy(() -> seen(scan, "input.range=2000,3000"))
        .hasMessageContaining("wholly clipped");
  }

  @ParameterizedTest
  @ValueSource(strings = {"5", "9,1", "0,NaN", "0,1,2", "low,high"})
  void aMalformedRangeIsRefused(String range) {
    assertThatThrownBy(() -> Inputs.recipe("input.range=" + range))
        .hasMessageContaining("two numbers in rising order");
  }

  @Test
  void whatTheRangeWouldRuinIsSkippedWithTheReason() {
    Recorder recorder = new Recorder();
    Model model = learnedFrom(List.of(tiff("float32", 20, 40)));
    try (Predictor predictor = model.open(JOB.withListener(recorder))) {
      Stream<ImageSource> images =
          Stream.of(
              tiff("float32", 30, 4000),
              tiff("float32", 19, 42),
              tiff("float32", 30, 30.01),
              tiff("float32", Double.NaN, 1));
      assertThat(predictor.features(images).map(Features::index)).containsExactly(1L);
    }
    assertThat(recorder.skipped)
        .satisfiesExactly(
            image -> assertThat(image.reason()).contains("30 to 4000", "20 to 40", "clipped"),
            image -> assertThat(image.reason()).contains("blank", "input.range"),
            image -> assertThat(image.reason()).contains("NaN"));
  }

  @Test
  void aModelOfEightBitImagesTakesOnlyWideOnesWhoseScaleIsPlain() throws IOException {
    Model model = learnedFrom(List.of(tiff("uint8", 0, 255)));
    assertShows(seenBy(model, tiff("uint16", 0, 65_535)), PICTURE);
    assertShows(seenBy(model, tiff("float32", 0, 255)), PICTURE);
    assertShows(seenBy(model, tiff("float32", 0.45, 0.5)), scaled(PICTURE, 0.45, 0.5));
    for (ImageSource unknown : List.of(tiff("uint16", 0, 4095), tiff("float32", 20, 40))) {
      assertThatThrownBy(() -> seenBy(model, unknown)).hasMessageContaining("input.range");
    }
  }

  @Test
  void keptFeaturesKeepTheirRangesAndLearnThoseOfNewTypes() throws IOException {
    Model first = learnedFrom(List.of(tiff("float32", 20, 40)));
    List<ImageSource> more = List.of(tiff("float32", 25, 30), tiff("uint16", 0, 4095));
    Model second = new Trainer(JOB).keeping(first).learn(first.recipe(), Inputs.unlabelled(more));
    assertShows(seenBy(second, more.get(0)), scaled(PICTURE, 0.25, 0.5));
    assertShows(seenBy(second, more.get(1)), PICTURE);
  }

  @Test
  void hotPixelsMissingValuesAndAStrayImageDoNotSetTheRange() throws IOException {
    double[] values = scaled(PICTURE, 20, 40);
    values[20] = 1e6;
    values[30] = Double.NaN;
    Arrays.fill(values, 34, 38, -9999);
    List<ImageSource> images = new ArrayList<>(Collections.nCopies(10, tiff("float32", 20, 40)));
    images.set(0, Tiffs.image("flawed", new Page("float32", values).with(Tiffs.NO_DATA, "-9999")));
    assertShows(seenBy(learnedFrom(images.subList(0, 2)), images.get(1)), PICTURE);
    images.set(0, tiff("float32", 20, 65_535));
    assertShows(seenBy(learnedFrom(images), images.get(1)), PICTURE);
  }

  @Test
  void aModelSavedBeforeRangesReadsAsItDid() throws IOException {
    Model old = Model.load(Path.of("src/test/resources/format-1/linear.ventral"));
    try (Predictor predictor = old.open(JOB)) {
      double[] white = scaled(PICTURE, 1, 1);
      Page first = new Page("uint8", scaled(PICTURE, 0, 255));
      assertThat(predictor.features(tiff("float32", 20, 40)))
          .isEqualTo(predictor.features(Tiffs.image("white", new Page("float32", white))));
      assertThat(predictor.features(Tiffs.image("stack", first, new Page("uint8", white))))
          .isEqualTo(predictor.features(Tiffs.image("page", first)));

      Array degrees = Array.of(Shape.of(2, 2), new float[] {20, 25, 30, 40});
      assertThatThrownBy(() -> predictor.features(ImageSource.of("", Image.ofValues(degrees))))
          .as("an unscaled array, which no such model ever read")
          .hasMessageContaining("mostly clipped");
    }
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "float32, 20, 40",
    "uint16, 0, 255",
    "int16, -255, 0",
    "uint8, 0, 255",
    "int8, -128, 127"
  })
  void anArrayIsReadAsAFileOfItsType(String type, double low, double high) throws IOException {
    Array values = Array.zeros(Shape.of(SIDE, SIDE));
    for (int i = 0; i < PICTURE.length; i++) {
      values.data()[i] = (float) (low + PICTURE[i] * (high - low));
    }
    ImageSource array = ImageSource.of("array", Image.ofValues(values, type));
    assertShows(seen(array), PICTURE);
    assertShows(seenBy(learnedFrom(List.of(tiff(type, low, high))), array), PICTURE);
  }

  @Test
  void anArrayThatIsAlreadyScaledIsLeftAsItIs() throws IOException {
    Array dim = Array.of(Shape.of(1, 2), new float[] {0.1f, 0.2f});
    assertShows(seen(ImageSource.of("dim", Image.of(dim))), new double[] {0.1, 0.2});
    assertThatThrownBy(() -> Image.ofValues(dim, "complex64")).hasMessageContaining("complex64");
  }

  @Test
  void aSixteenBitAwtImageIsMeasuredAndCanBeShown() throws IOException {
    BufferedImage image = new BufferedImage(SIDE, SIDE, BufferedImage.TYPE_USHORT_GRAY);
    image.getRaster().setSamples(0, 0, SIDE, SIDE, 0, scaled(PICTURE, 0, 4095));
    assertShows(seen(ImageSource.of("awt", image)), PICTURE);
    assertShows(Image.of(image).overOwnRange().pixels(SIDE, SIDE, 3).data(), PICTURE);
  }

  @Test
  void imagesThatTheNominalRangeWouldClipAlikeHaveTheirOwnDigests() throws IOException {
    List<String> digests = new ArrayList<>();
    for (float value : new float[] {20, 30}) {
      Array values = Array.of(Shape.of(1, 1), new float[] {value});
      digests.add(ImageSource.of("", Image.ofValues(values)).digest());
    }
    assertThat(digests).doesNotHaveDuplicates();
  }

  private static ImageSource tiff(String type, double low, double high) {
    return Tiffs.image(type + " " + low, new Page(type, scaled(PICTURE, low, high)));
  }
}
