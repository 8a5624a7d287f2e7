package dev.ventral.nd4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.nd4j.linalg.indexing.NDArrayIndex.all;
import static org.nd4j.linalg.indexing.NDArrayIndex.interval;

import dev.ventral.engine.Array;
import dev.ventral.image.Image;
import dev.ventral.image.ImageSource;
import dev.ventral.job.Job;
import dev.ventral.model.Predictor;
import dev.ventral.sparse.Ksvd;
import dev.ventral.sparse.SparseCoder;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

class NdMethodsTest {
  @Test
  void learnsAndCodesFromATransposedViewAsFromPlainArrays() {
    Nd4j.getRandom().setSeed(1);
    INDArray signals = Nd4j.randn(DataType.FLOAT, 12, 5000).transpose();
    Array plain = Array.ofRows(signals.toFloatMatrix());
    Ksvd ksvd = Ksvd.of(20, 3).withIterations(3);

    INDArray atoms = NdMethods.learn(ksvd, signals, Job.defaults());

    assertThat(Array.ofRows(atoms.toFloatMatrix()))
        .isEqualTo(ksvd.learn(plain, Job.defaults()).atoms());
    try (SparseCoder coder = SparseCoder.open(NdArrays.toArray(atoms), 3)) {
      assertThat(Array.ofRows(NdMethods.encode(coder, signals).toFloatMatrix()))
          .isEqualTo(coder.encode(plain).dense());
      assertThat(NdMethods.encode(coder, Nd4j.create(DataType.FLOAT, 0, 12)).shape())
          .containsExactly(0, 20);
    }
  }

  @Test
  void codesTimesAtomsGiveTheSignalsBack() {
    INDArray atoms = Nd4j.createFromArray(new float[][] {{2, 0, 0}, {0, 1, 1}, {0, 1, -1}});
    INDArray signals = Nd4j.createFromArray(new float[][] {{4, 3, 3}, {0, -1, 1}});

    try (SparseCoder coder = SparseCoder.open(NdArrays.toArray(atoms), 2)) {
      INDArray codes = NdMethods.encode(coder, signals);

      assertThat(codes.mmul(atoms).distance2(signals)).isLessThan(1e-5);
      assertThat(codes.getFloat(0, 0)).isCloseTo(2, within(1e-6f));
    }
  }

  @Test
  void readsASlicedBatchOfBytes() throws IOException {
    byte[] samples = new byte[4 * 32 * 24 * 3];
    new SplittableRandom(3).nextBytes(samples);
    float[] values = new float[samples.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = Byte.toUnsignedInt(samples[i]);
    }
    INDArray batch =
        Nd4j.createFromArray(values)
            .castTo(DataType.UINT8)
            .reshape(4, 32, 24, 3)
            .permute(0, 3, 1, 2)
            .dup('c');
    Image last =
        Image.ofBytes(
            24, 32, 3, Arrays.copyOfRange(samples, samples.length / 4 * 3, samples.length));

    try (Predictor predictor = Stripes.MODEL.open()) {
      INDArray features =
          NdMethods.features(predictor, batch.get(interval(2, 4), all(), all(), all()));

      assertThat(features.toFloatMatrix()[1])
          .containsExactly(predictor.features(ImageSource.of("", last)));
    }
  }

  @Test
  void givesEachImageOfABatchItsOwnFeatures() throws IOException {
    RandomGenerator random = new SplittableRandom(2);
    List<Array> pictures =
        IntStream.range(0, 3).mapToObj(kind -> Stripes.pixels(kind, random)).toList();
    INDArray channelsLast =
        Nd4j.stack(
            0,
            pictures.stream()
                .map(pixels -> NdArrays.toIndArray(pixels.reshape(32, 32, 1)))
                .toArray(INDArray[]::new));

    try (Predictor predictor = Stripes.MODEL.open()) {
      float[][] features =
          NdMethods.features(predictor, channelsLast.permute(0, 3, 1, 2)).toFloatMatrix();

      assertThat(features).hasNumberOfRows(3);
      for (int i = 0; i < 3; i++) {
        assertThat(features[i])
            .containsExactly(predictor.features(ImageSource.of("", Image.of(pictures.get(i)))));
      }
      assertThatThrownBy(() -> NdMethods.features(predictor, channelsLast))
          .hasMessageContaining("permute(0, 3, 1, 2)");
    }
  }
}
