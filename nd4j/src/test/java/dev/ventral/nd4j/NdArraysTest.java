package dev.ventral.nd4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;
import static org.nd4j.linalg.indexing.NDArrayIndex.all;
import static org.nd4j.linalg.indexing.NDArrayIndex.interval;
import static org.nd4j.linalg.indexing.NDArrayIndex.point;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.image.Image;
import dev.ventral.sparse.Signals;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

class NdArraysTest {
  /** Element (r, c) is 7r + c. */
  private static INDArray counting() {
    return Nd4j.arange(42).castTo(DataType.FLOAT).reshape('c', 6, 7);
  }

  /** Each view, with its shape, its first value, and the steps between its rows and its columns. */
  static Stream<Arguments> views() {
    INDArray c = counting();
    INDArray f = c.dup('f');
    return Stream.of(
        arguments("C order", c, 6, 7, 0, 7, 1),
        arguments("Fortran order", f, 6, 7, 0, 7, 1),
        arguments("transposed C", c.transpose(), 7, 6, 0, 1, 7),
        arguments("transposed Fortran", f.transpose(), 7, 6, 0, 1, 7),
        arguments("some rows", c.get(interval(2, 5), all()), 3, 7, 14, 7, 1),
        arguments(
            "rows of rows",
            c.get(interval(1, 6), all()).get(interval(2, 4), all()),
            2,
            7,
            21,
            7,
            1),
        arguments("some columns", c.get(all(), interval(1, 4)), 6, 3, 1, 7, 1),
        arguments("one column", c.get(all(), interval(3, 4)), 6, 1, 3, 7, 1),
        arguments("one Fortran column", f.get(all(), interval(3, 4)), 6, 1, 3, 7, 1),
        arguments("one Fortran row", f.get(interval(4, 5), all()), 1, 7, 28, 7, 1),
        arguments("with steps", c.get(interval(1, 2, 6), interval(0, 3, 7)), 3, 3, 7, 14, 3),
        arguments(
            "sliced, transposed Fortran",
            f.get(interval(1, 4), interval(2, 6)).transpose(),
            4,
            3,
            9,
            1,
            7),
        arguments("a plane", c.reshape(2, 3, 7).get(point(1), all(), all()), 3, 7, 21, 7, 1),
        arguments("float64", c.castTo(DataType.DOUBLE).get(interval(1, 3), all()), 2, 7, 7, 7, 1),
        arguments("transposed int32", c.castTo(DataType.INT32).transpose(), 7, 6, 0, 1, 7));
  }

  @ParameterizedTest(name = "{0}", autoCloseArguments = false)
  @MethodSource("views")
  void readsEveryLayout(
      String name, INDArray view, int rows, int columns, int first, int down, int across) {
    Array expected = Array.zeros(Shape.of(rows, columns));
    for (int i = 0; i < rows * columns; i++) {
      int value = first + i / columns * down + i % columns * across;
      expected.data()[i] = value;
    }

    assertThat(NdArrays.toArray(view).data()).containsExactly(expected.data());
    assertThat(NdArrays.toArray(view).shape()).isEqualTo(expected.shape());
    Signals signals = NdArrays.signals(view);
    for (int from = 0; from <= rows; from++) {
      for (int to = from; to <= rows; to++) {
        assertThat(signals.read(from, to)).isEqualTo(expected.rows(from, to));
      }
    }
  }

  @Test
  void signalsAreAViewAndNotACopy() {
    INDArray matrix = counting();
    Signals signals = NdArrays.signals(matrix.transpose());

    matrix.putScalar(2, 5, -1);

    assertThat(signals.read(5, 6).get(0, 2)).isEqualTo(-1);
  }

  @Test
  void writesDenseAndSparseValues() {
    Array values = Array.ofRows(new float[] {0, 2, 0}, new float[] {4, 0, -6});
    float[][] expected = {{0, 2, 0}, {4, 0, -6}};

    assertThat(NdArrays.toIndArray(values).toFloatMatrix()).isDeepEqualTo(expected);
    assertThat(NdArrays.toIndArray(values.sparse()).toFloatMatrix()).isDeepEqualTo(expected);
    assertThat(NdArrays.toIndArray(values.reshape(1, 2, 3)).shape()).containsExactly(1, 2, 3);
  }

  @Test
  void readsBytesAndChannelsFirstAsTheSamePicture() throws IOException {
    byte[] samples = new byte[4 * 5 * 3];
    new SplittableRandom(1).nextBytes(samples);
    Array expected = Image.ofBytes(5, 4, 3, samples).pixels(4, 5, 3);
    INDArray planes = Nd4j.create(DataType.UINT8, 3, 4, 5);
    for (int i = 0; i < samples.length; i++) {
      planes.putScalar(i % 3, i / 15, i / 3 % 5, Byte.toUnsignedInt(samples[i]));
    }

    for (INDArray pixels :
        List.of(planes.permute(1, 2, 0), NdArrays.toIndArray(expected).dup('f'))) {
      Array read = NdArrays.image("picture", pixels).read(image -> image.pixels(4, 5, 3));
      assertThat(read.data()).containsExactly(expected.data());
    }
  }

  @Test
  void refusesToReadFreedMemory() {
    INDArray matrix = counting().dup();
    INDArray view = matrix.get(interval(1, 3), all());
    Signals signals = NdArrays.signals(matrix);

    matrix.close();

    assertThatThrownBy(() -> NdArrays.toArray(matrix)).hasMessageContaining("closed");
    assertThatThrownBy(() -> NdArrays.toArray(view)).hasMessageContaining("closed");
    assertThatThrownBy(() -> signals.read(1, 2)).hasMessageContaining("closed");
  }

  @Test
  void saysWhatShapeItNeeds() {
    assertThatThrownBy(() -> NdArrays.image("picture", Nd4j.zeros(3, 8, 8)))
        .hasMessageContaining("permute(1, 2, 0)");
    assertThatThrownBy(() -> NdArrays.signals(Nd4j.zeros(8)))
        .hasMessageContaining("[8] is not a matrix");
  }
}
