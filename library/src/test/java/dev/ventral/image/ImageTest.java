package dev.ventral.image;

import static dev.ventral.image.Pictures.noise;
import static java.awt.image.BufferedImage.TYPE_BYTE_GRAY;
import static java.awt.image.BufferedImage.TYPE_INT_RGB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.internal.image.Orientation;
import dev.ventral.internal.image.Pixels;
import dev.ventral.internal.image.Rasters;
import dev.ventral.internal.io.Npy;
import dev.ventral.internal.io.Programs;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImageTest {
  @Test
  void anUnchangedSizeGivesTheStoredValues() {
    Image image = Image.ofBytes(2, 1, 3, new byte[] {0, 51, (byte) 255, 102, 102, 102});
    assertThat(image.pixels(1, 2, 3).data()).containsExactly(0, 0.2f, 1, 0.4f, 0.4f, 0.4f);
    assertThat(image.pixels(1, 2, 1).data())
        .containsExactly(new float[] {0.587f * 0.2f + 0.114f, 0.4f}, within(1e-7f));
  }

  @Test
  void grayAndRgbCopiesGiveTheSameBitsAtAnySize() {
    SplittableRandom random = new SplittableRandom(1);
    for (int trial = 0; trial < 60; trial++) {
      int width = random.nextInt(1, 40);
      int height = random.nextInt(1, 40);
      BufferedImage gray = noise(trial, width, height, TYPE_BYTE_GRAY);
      int[] levels = gray.getRaster().getSamples(0, 0, width, height, 0, new int[width * height]);
      int rows = trial % 3 == 0 ? height : random.nextInt(1, 60);
      int columns = trial % 2 == 0 ? width : random.nextInt(1, 60);
      for (int type :
          new int[] {TYPE_INT_RGB, BufferedImage.TYPE_3BYTE_BGR, BufferedImage.TYPE_USHORT_GRAY}) {
        BufferedImage copy = new BufferedImage(width, height, type);
        int scale = type == BufferedImage.TYPE_USHORT_GRAY ? 257 : 1;
        for (int band = 0; band < copy.getRaster().getNumBands(); band++) {
          copy.getRaster()
              .setSamples(
                  0, 0, width, height, band, Arrays.stream(levels).map(v -> v * scale).toArray());
        }
        for (int channels : new int[] {1, 3}) {
          assertThat(Image.of(copy).pixels(rows, columns, channels))
              .isEqualTo(Image.of(gray).pixels(rows, columns, channels));
        }
      }
    }
  }

  @Test
  void matchesPillowsBicubicFilter(@TempDir Path folder) throws Exception {
    Programs.python(
        folder,
        """
        import numpy as np
        from PIL import Image
        a = np.random.default_rng(0).random((37, 53), "f4")
        np.save("in.npy", a)
        for size in (53, 9), (7, 37), (20, 14), (131, 90), (1, 1), (52, 38):
            resized = Image.fromarray(a).resize(size, Image.BICUBIC)
            np.save(f"out{size}.npy", np.clip(resized, 0, 1))
        """);
    List<Array> arrays = new ArrayList<>();
    for (String name : Programs.names(folder)) {
      arrays.add(Npy.read(new ByteArrayInputStream(Files.readAllBytes(folder.resolve(name)))));
    }
    Image image = Image.of(arrays.remove(0));
    assertThat(arrays).hasSize(6);
    for (Array expected : arrays) {
      // Both sum float32 values in [0, 1], in different orders.
      assertThat(image.pixels(expected.shape().rows(), expected.shape().columns(), 1).data())
          .containsExactly(expected.data(), within(2e-6f));
    }
  }

  @ParameterizedTest
  @CsvSource({"200,101,100,51,100", "101,200,100,100,51", "900,1,30,1,30", "3,2,300,200,300"})
  void fitRoundsTheShorterSideHalfUp(int width, int height, int side, int rows, int columns) {
    Image image = Image.ofBytes(width, height, 1, new byte[width * height]);
    assertThat(image.fit(side, 3).shape()).isEqualTo(Shape.of(rows, columns, 3));
  }

  @Test
  void aCropIsTheSamePixelsInEveryOrientation() {
    Pixels stored = Rasters.pixels(noise(2, 9, 6, TYPE_INT_RGB));
    for (Orientation orientation : Orientation.values()) {
      Image image = new Image(stored, orientation);
      Image upright = Image.of(image.pixels(image.height(), image.width(), 3));
      assertThat(image.crop(1, 2, 4, 3).pixels(3, 4, 3))
          .isEqualTo(upright.crop(1, 2, 4, 3).pixels(3, 4, 3));
    }
  }

  @Test
  void aSubimageIsReadFromItsOwnCorner() {
    BufferedImage whole = noise(3, 9, 6, TYPE_BYTE_GRAY);
    assertThat(Image.of(whole.getSubimage(1, 2, 4, 3)).pixels(3, 4, 1))
        .isEqualTo(Image.of(whole).crop(1, 2, 4, 3).pixels(3, 4, 1));
  }

  @Test
  void aDigestFollowsThePictureAndNotTheName(@TempDir Path folder) throws IOException {
    Path file = Pictures.write(folder, "a.png");
    assertThat(ImageSource.of(file).digest())
        .isEqualTo(ImageSource.of("b", Files.readAllBytes(file)).digest())
        .isNotEqualTo(ImageSource.of(Pictures.write(folder, "c.png")).digest());
    assertThat(ImageSource.of("a", Image.ofBytes(2, 1, 1, new byte[] {1, 2})).digest())
        .isEqualTo(ImageSource.of("b", Image.ofBytes(2, 1, 1, new byte[] {1, 2})).digest())
        .isNotEqualTo(ImageSource.of("a", Image.ofBytes(1, 2, 1, new byte[] {1, 2})).digest())
        .isNotEqualTo(ImageSource.of("a", Image.ofBytes(2, 1, 1, new byte[] {1, 3})).digest());
  }

  @Test
  void badArgumentsAreExplained() {
    Image image = Image.ofBytes(2, 2, 1, new byte[4]);
    assertThatThrownBy(() -> Image.of(Array.ofRows(new float[] {200}))).hasMessageContaining("255");
    assertThatThrownBy(() -> Image.ofBytes(2, 2, 3, new byte[4])).hasMessageContaining("12 bytes");
    assertThatThrownBy(() -> image.crop(1, 1, 2, 1)).hasMessageContaining("does not lie");
    assertThatThrownBy(() -> image.fit(100_000, 3)).hasMessageContaining("smaller size");
  }
}
