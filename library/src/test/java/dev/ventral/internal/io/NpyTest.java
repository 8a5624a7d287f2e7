package dev.ventral.internal.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class NpyTest {
  @Test
  void everyShapeAndBitPatternSurvives() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    for (int trial = 0; trial < 100; trial++) {
      Array array = Array.zeros(Shape.of(random.ints(random.nextInt(1, 5), 0, 20).toArray()));
      for (int i = 0; i < array.data().length; i++) {
        array.data()[i] = Float.intBitsToFloat(random.nextInt());
      }
      assertThat(Npy.read(new ByteArrayInputStream(bytes(array)))).isEqualTo(array);
    }
  }

  @Test
  void everyPrefixIsRefused() throws IOException {
    byte[] whole = bytes(Array.ofRows(new float[] {1, 2, 3}));
    for (int length = 0; length < whole.length; length++) {
      InputStream cut = new ByteArrayInputStream(whole, 0, length);
      assertThatThrownBy(() -> Npy.read(cut)).isInstanceOf(IllegalArgumentException.class);
    }
  }

  @Test
  void hugeShapesAreRefusedFromTheHeader() {
    assertThatThrownBy(() -> Npy.read(header(1L << 40, 1L << 40)))
        .hasMessageContaining("impossible");
    assertThatThrownBy(() -> Npy.read(header(1L << 20, 1L << 20)))
        .hasMessageContaining("one array");
  }

  @Test
  void workThatCannotFitSaysWhatItNeeds() {
    assertThatThrownBy(() -> HeapBudget.require(1L << 42, "sorting"))
        .hasMessageContainingAll("sorting needs 4194304 MB", "-Xmx");
  }

  private static InputStream header(long... shape) {
    return new ByteArrayInputStream(NpyHeader.encode(Npy.FLOAT32, shape));
  }

  private static byte[] bytes(Array array) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Npy.write(array, out);
    return out.toByteArray();
  }
}
