package dev.ventral.image;

import static dev.ventral.image.Inputs.assertShows;
import static dev.ventral.image.Inputs.levels;
import static dev.ventral.image.Inputs.scaled;
import static dev.ventral.image.Inputs.seen;
import static dev.ventral.image.Tiffs.DESCRIPTION;
import static dev.ventral.image.Tiffs.EXTRA_SAMPLES;
import static dev.ventral.image.Tiffs.PHOTOMETRIC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ventral.dataset.Dataset;
import dev.ventral.image.Tiffs.Page;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Channels, planes, thumbnails and alpha. Band or page n always shows {@code levels(n)}. */
class TiffLayoutTest {
  private static final double[] BLACK = new double[Inputs.SIDE * Inputs.SIDE];

  @ParameterizedTest
  @ValueSource(strings = {"uint8", "uint16", "float32"})
  void upToThreeChannelsAreColours(String type) throws IOException {
    for (ImageSource image : layouts(type, 3)) {
      assertShows(seen(image), levels(0), levels(1), levels(2));
    }
    for (ImageSource image : layouts(type, 2)) {
      assertShows(seen(image), levels(0), levels(1), BLACK);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"uint8", "uint16", "float32"})
  void moreChannelsNeedAChoice(String type) throws IOException {
    for (ImageSource image : layouts(type, 5)) {
      assertThatThrownBy(() -> seen(image)).hasMessageContainingAll("5 channels", "input.channels");
      assertShows(seen(image, "input.channels=5,1,3"), levels(4), levels(0), levels(2));
      assertShows(seen(image, "input.channels=4"), levels(3));
      assertThatThrownBy(() -> seen(image, "input.channels=6")).hasMessageContaining("only 5");
    }
  }

  @Test
  void aStackNeedsAChoiceOfPlaneOrOfPlanesAsColours() throws IOException {
    ImageSource stack = pages("uint8", 4, "a plain stack");
    assertThatThrownBy(() -> seen(stack)).hasMessageContainingAll("4 planes", "input.plane");
    assertShows(seen(stack, "input.plane=3"), levels(2));
    assertShows(seen(stack, "input.channels=4,1,2"), levels(3), levels(0), levels(1));
    assertThatThrownBy(() -> seen(stack, "input.plane=5")).hasMessageContaining("only 4 planes");

    Dataset checked = Inputs.unlabelled(List.of(stack)).verified(Inputs.JOB);
    assertThat(checked.skipped().get(0).reason()).contains("input.plane");
  }

  @Test
  void aPlaneOfAHyperstackHasAllItsChannels() throws IOException {
    for (String channelsFirst : List.of(imageJ(6, 3), ome("XYCZT", 3, 2))) {
      ImageSource image = pages("uint16", 6, channelsFirst);
      assertThatThrownBy(() -> seen(image)).hasMessageContaining("2 planes");
      assertShows(seen(image, "input.plane=2"), levels(3), levels(4), levels(5));
    }
    for (String planesFirst :
        List.of(ome("XYZCT", 3, 2), "{\"shape\": [3, 2, 8, 8], \"axes\": \"CZYX\"}")) {
      ImageSource image = pages("uint16", 6, planesFirst);
      assertShows(seen(image, "input.plane=2"), levels(1), levels(3), levels(5));
    }
  }

  @Test
  void imageJMayStoreLaterPagesWithoutTags() throws IOException {
    byte[] first = Tiffs.file(new Page("uint8", band(0)).with(DESCRIPTION, imageJ(2, 2)));
    ByteBuffer file = ByteBuffer.allocate(first.length + 2 * BLACK.length).put(first);
    for (int page = 0; page < 2; page++) {
      Arrays.stream(band(page)).forEach(value -> file.put((byte) Math.round(value)));
    }
    int offsetsTag = new String(first, StandardCharsets.ISO_8859_1).lastIndexOf("\1\21\0\3");
    file.putShort(offsetsTag + 8, (short) first.length);
    assertShows(seen(ImageSource.of("", file.array())), levels(0), levels(1), BLACK);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aThumbnailIsNotAStackWhereverItLies(int subfileType) throws IOException {
    Page picture = new Page("uint16", band(0));
    Page thumbnail = new Page("uint8", new double[4]).with(Tiffs.SUBFILE_TYPE, subfileType);
    assertShows(seen(Tiffs.image("", picture, thumbnail)), levels(0));
    assertShows(seen(Tiffs.image("", thumbnail, picture)), levels(0));
  }

  @ParameterizedTest(name = "{0}, extra sample {2}")
  @CsvSource({"uint8, 255, 2", "uint8, 255, 1", "uint16, 65535, 2", "float32, 1, 2"})
  void whiteIsZeroInvertsGrayButNotAlpha(String type, double full, int extra) throws IOException {
    double[] gray = {0, 1, 1, 0.6};
    double[] alpha = {1, 1, 0.2, 1};
    double[] stored = extra == 1 ? new double[] {0, 1, 0.2, 0.6} : gray;
    Page page =
        new Page(type, scaled(stored, 0, full), scaled(alpha, 0, full))
            .with(PHOTOMETRIC, 0)
            .with(EXTRA_SAMPLES, extra);
    assertShows(seen(Tiffs.image("", page)), new double[] {1, 0, 0.8, 0.4});
  }

  @Test
  void aFourthBandThatIsCalledAlphaButIsNeverOpaqueIsAChannel() throws IOException {
    ImageSource satellite = rgbAndOneMore(band(3));
    assertThatThrownBy(() -> seen(satellite)).hasMessageContaining("4 channels");
    assertShows(seen(satellite, "input.channels=4,1,2"), levels(3), levels(0), levels(1));

    ImageSource opaque = rgbAndOneMore(scaled(BLACK, 65_535, 65_535));
    assertShows(seen(opaque), levels(0), levels(1), levels(2));
  }

  private static ImageSource rgbAndOneMore(double[] fourth) {
    Page page = new Page("uint16", band(0), band(1), band(2), fourth);
    return Tiffs.image("", page.with(PHOTOMETRIC, 2).with(EXTRA_SAMPLES, 2));
  }

  private static List<ImageSource> layouts(String type, int channels) {
    double[][] bands = IntStream.range(0, channels).mapToObj(n -> band(n)).toArray(double[][]::new);
    return List.of(
        pages(type, channels, imageJ(channels, channels)),
        pages(type, channels, ome("XYCZT", channels, 1)),
        Tiffs.image("multi-band", new Page(type, bands).with(EXTRA_SAMPLES, 0)));
  }

  private static ImageSource pages(String type, int count, String description) {
    Page[] pages =
        IntStream.range(0, count).mapToObj(n -> new Page(type, band(n))).toArray(Page[]::new);
    pages[0].with(DESCRIPTION, description);
    return Tiffs.image("pages", pages);
  }

  private static double[] band(int n) {
    return scaled(levels(n), 0, 255);
  }

  private static String imageJ(int images, int channels) {
    return "ImageJ=1.54f\nimages=" + images + "\nchannels=" + channels + "\n";
  }

  private static String ome(String order, int channels, int planes) {
    return """
        <OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06"><Image>
        <Pixels DimensionOrder="%s" SizeC="%d" SizeZ="%d" SizeT="1"><TiffData/></Pixels>
        </Image></OME>
        """
        .formatted(order, channels, planes);
  }
}
