package dev.ventral.internal.hmp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.ventral.dataset.Dataset;
import dev.ventral.image.ImageSource;
import dev.ventral.model.Trainer;
import dev.ventral.testing.Gratings;
import java.awt.image.BufferedImage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OmpLayerTest {
  private static final List<Dataset.Entry> FLAT =
      IntStream.range(0, 6).mapToObj(OmpLayerTest::flat).toList();

  @Test
  void picturesOfOneColourEachStopTheTraining() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Trainer().train(Gratings.TINY, Dataset.of(FLAT)))
        .withMessageContaining("sampled windows are blank");
  }

  @Test
  void onePictureWithDetailIsEnough() {
    List<Dataset.Entry> entries = new ArrayList<>(FLAT);
    entries.add(Gratings.dataset(0, 1).entries().get(0));

    assertThat(new Trainer().train(Gratings.TINY, Dataset.of(entries)).labels()).hasSize(2);
  }

  private static Dataset.Entry flat(int number) {
    int[] pixels = new int[48 * 48];
    Arrays.fill(pixels, 0x292929 * (number + 1));
    BufferedImage picture = new BufferedImage(48, 48, BufferedImage.TYPE_INT_RGB);
    picture.setRGB(0, 0, 48, 48, pixels, 0, 48);
    return new Dataset.Entry(
        ImageSource.of(number + ".png", Gratings.encode(picture, "png")), "class" + number % 2);
  }
}
