package dev.ventral.image;

import static dev.ventral.image.Pictures.decode;
import static dev.ventral.image.Pictures.encode;
import static dev.ventral.image.Pictures.noise;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.engine.Array;
import dev.ventral.internal.io.Npy;
import dev.ventral.internal.io.Programs;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImageFormatsTest {
  @TempDir Path folder;

  @ParameterizedTest(name = "{0}, BufferedImage type {1}")
  @CsvSource({
    "png,1", "png,2", "png,10", "png,11", "png,12", "png,13", "bmp,1", "bmp,10", "gif,13", "tiff,5",
    "tiff,6", "tiff,10", "tiff,11"
  })
  void losslessFormatsKeepEveryPixel(String format, int type) throws IOException {
    SplittableRandom random = new SplittableRandom(type);
    for (int trial = 0; trial < 8; trial++) {
      BufferedImage image = noise(trial, random.nextInt(5, 30), random.nextInt(5, 30), type);
      assertThat(decode(encode(image, format)))
          .isEqualTo(Pictures.pixels(ImageSource.of("", image)));
    }
  }

  @Test
  void agreesWithPillowOnEveryVariantAndOnCutCopies() throws Exception {
    try (InputStream script = getClass().getResourceAsStream("variants.py")) {
      Programs.python(folder, new String(script.readAllBytes(), ISO_8859_1));
    }
    List<String> names = Programs.names(folder).stream().filter(n -> !n.endsWith(".npy")).toList();
    assertThat(names).hasSizeGreaterThan(100);
    for (String name : names) {
      byte[] file = Files.readAllBytes(folder.resolve(name));
      Array expected =
          Npy.read(new ByteArrayInputStream(Files.readAllBytes(folder.resolve(name + ".npy"))));
      Array actual = decode(file);
      assertThat(actual.shape()).as(name).isEqualTo(expected.shape());
      // Lossy decoders round differently, and Pillow takes inks to whole levels.
      float levels = name.matches(".*(jpg|alpha.webp)") ? 6 : name.startsWith("CMYK") ? 1 : 0.01f;
      assertThat(
              IntStream.range(0, actual.data().length)
                  .mapToDouble(i -> Math.abs(actual.data()[i] - expected.data()[i]))
                  .max()
                  .orElseThrow())
          .as(name)
          .isLessThan(levels / 255);
      for (int fifths = 1; fifths < 5 && !name.startsWith("exif"); fifths++) {
        assertRefusedOrWhole(Arrays.copyOf(file, file.length * fifths / 5), actual, name);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"jpeg", "png", "bmp", "gif", "tiff"})
  void noCutOrDamagedFileGivesAnythingButAPictureOrAReason(String format) throws IOException {
    byte[] file = encode(noise(1, 16, 12, BufferedImage.TYPE_3BYTE_BGR), format);
    Array whole = decode(file);
    for (int length = 0; length < file.length; length += 7) {
      assertRefusedOrWhole(Arrays.copyOf(file, length), whole, format + " cut to " + length);
    }
    SplittableRandom random = new SplittableRandom(4);
    for (int trial = 0; trial < 60; trial++) {
      byte[] damaged = file.clone();
      damaged[random.nextInt(file.length)] ^= (byte) (1 << random.nextInt(8));
      try {
        assertThat(ImageSource.of("", damaged).<Array>read(image -> image.fit(4, 3)).data())
            .isNotEmpty();
      } catch (IOException refused) {
        assertThat(refused).message().doesNotContain("Exception");
      }
    }
  }

  @Test
  void aBmpWithNoFileSizeInItsHeaderIsWhole() throws IOException {
    byte[] file = encode(noise(1, 16, 12, BufferedImage.TYPE_3BYTE_BGR), "bmp");
    assertThat(decode(ByteBuffer.wrap(file.clone()).putInt(2, 0).array())).isEqualTo(decode(file));
  }

  @Test
  void aFlippedBitInAPngIsNoticed() throws IOException {
    byte[] file = encode(noise(1, 16, 12, BufferedImage.TYPE_3BYTE_BGR), "png");
    file[file.length / 2] ^= 1;
    assertThatThrownBy(() -> decode(file)).hasMessageContaining("checksum");
  }

  @ParameterizedTest(name = "{0} bytes of {1}")
  @CsvSource({"40, 0", "40, -1", "100000, 0", "100000, -1"})
  void aGifWhoseBodyIsOverwrittenIsRefused(int length, byte filler) throws IOException {
    byte[] file = encode(noise(1, 64, 48, BufferedImage.TYPE_BYTE_GRAY), "gif");
    for (int from = 900; from < file.length - 50; from += 97) {
      byte[] damaged = file.clone();
      Arrays.fill(damaged, from, Math.min(file.length, from + length), filler);
      try {
        decode(damaged);
        // Some codes can stand for others of the same length, which only a checksum would show.
        assertThat(length).as("accepted from byte %d", from).isLessThan(file.length);
      } catch (IOException refused) {
        assertThat(refused).message().containsAnyOf("damaged", "cut short");
      }
    }
  }

  @Test
  void aJpegThatLacksOnlyItsEndMarkerIsWhole() throws IOException {
    byte[] file = encode(noise(1, 16, 16, BufferedImage.TYPE_3BYTE_BGR), "jpeg");
    assertThat(decode(Arrays.copyOf(file, file.length - 2))).isEqualTo(decode(file));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "P1 2 2 1001",
        "P1\n# a comment\n2 2\n1 0\n0 1\n",
        "P2 2 2 1000 0 1000 1000 0",
        "P3 2#\n2 7 0 0 0 7 7 7 7 7 7 0 0 0",
        "P4 2 2\n\u0080@",
        "P5 2 2 10\n\0\n\n\0",
        "P5\r\n2 2\r\n255\r\n\0\u00ff\u00ff\0",
        "P5 2 2 258 \0\0\1\2\1\2\0\0",
        "P6 2 2 1\n\0\0\0\1\1\1\1\1\1\0\0\0"
      })
  void readsEveryKindOfPnm(String file) throws IOException {
    assertThat(gray(file.getBytes(ISO_8859_1))).containsExactly(0, 1, 1, 0);
  }

  @Test
  void aTransparentLevelOfAShallowPngIsWhite() throws IOException {
    ByteArrayOutputStream rows = new ByteArrayOutputStream();
    try (OutputStream out = new DeflaterOutputStream(rows)) {
      out.write(new byte[] {0, 0b00_01_10_11});
    }
    byte[] file =
        Headers.png(
            4,
            1,
            2,
            0,
            Headers.chunk("tRNS", new byte[] {0, 1}),
            Headers.chunk("IDAT", rows.toByteArray()));
    assertThat(gray(file)).containsExactly(0, 1, 2 / 3f, 1);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "half float,          16, 1, 3, -1, 3400, 0.25",
    "float,               32, 1, 3, -1, 3e800000, 0.25",
    "float above 1,       32, 1, 3, -1, 40000000, 1",
    "signed byte,          8, 1, 2, -1, b3, 0.2",
    "signed short,        16, 1, 2, -1, b333, 0.2",
    "unsigned int,        32, 1, 1, -1, cccccccc, 0.8",
    "fourth band,          8, 4, 1,  0, 33333300, 0.2",
    "premultiplied alpha,  8, 4, 1,  1, 33333366, 0.8",
    "plain alpha,          8, 4, 1,  2, 33333366, 0.68"
  })
  void readsTiffSamples(
      String kind, int bits, int bands, int format, int extra, String hex, float value)
      throws IOException {
    byte[] file = Headers.tiff(1, bits, bands, format, extra, HexFormat.of().parseHex(hex));
    assertThat(gray(file)).as(kind).containsExactly(new float[] {value}, within(1e-6f));
  }

  @Test
  void aFirstFrameSmallerThanItsGifLiesOnWhite() throws IOException {
    byte[] file = encode(new BufferedImage(1, 1, BufferedImage.TYPE_BYTE_BINARY), "gif");
    file[6] = 3;
    file[new String(file, ISO_8859_1).indexOf(",\0\0\0\0\1\0\1\0") + 1] = 1;
    assertThat(gray(file)).containsExactly(1, 0, 1);
  }

  @Test
  void whatCannotBeReadGivesItsReasonAlone() {
    Map.of(
            "", "the file is empty",
            "<html>Not found</html>", "it is text, not an image",
            "BMW owners' club, 1998", "it is text, not an image",
            "\0\0\0\30ftypheic", "HEIC images cannot be read; convert it to JPEG or PNG",
            "P5 9 9 255 abc", "the PNM file is cut short")
        .forEach(
            (file, reason) ->
                assertThatThrownBy(() -> decode(file.getBytes(ISO_8859_1)))
                    .isInstanceOf(IOException.class)
                    .hasMessage(reason));
    assertThatThrownBy(() -> Pictures.pixels(ImageSource.of(folder.resolve("a.jpg"))))
        .hasMessage("no such file or folder");
    assertThatThrownBy(
            () ->
                Pictures.pixels(ImageSource.of("a.NEF", Headers.tiff(1, 8, 1, 1, -1, new byte[1]))))
        .hasMessageContaining("camera raw");
  }

  private static float[] gray(byte[] file) throws IOException {
    return ImageSource.of("", file)
        .read(image -> image.pixels(image.height(), image.width(), 1))
        .data();
  }

  private static void assertRefusedOrWhole(byte[] cut, Array whole, String name) {
    try {
      assertThat(decode(cut)).as(name).isEqualTo(whole);
    } catch (IOException refused) {
      assertThat(refused).as(name).message().doesNotContain("Exception");
    }
  }
}
