package dev.ventral.nd4j;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.engine.SparseArray;
import dev.ventral.image.ImageSource;
import dev.ventral.job.Job;
import dev.ventral.model.Features;
import dev.ventral.model.Predictor;
import dev.ventral.sparse.Ksvd;
import dev.ventral.sparse.Signals;
import dev.ventral.sparse.SparseCoder;
import java.util.Arrays;
import java.util.Iterator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** Sparse coding, dictionary learning and image features, from ND4J's arrays to ND4J's arrays. */
public final class NdMethods {
  private NdMethods() {}

  /** Learns unit atoms {@code [m, length]} from signals {@code [n, length]}. */
  public static INDArray learn(Ksvd ksvd, INDArray signals, Job job) {
    return NdArrays.toIndArray(ksvd.learn(NdArrays.signals(signals), job).atoms());
  }

  /** Returns the dense codes {@code [n, m]} of signals {@code [n, length]}, by batch OMP. */
  public static INDArray encode(SparseCoder coder, INDArray signals) {
    Signals rows = NdArrays.signals(signals);
    if (rows.count() == 0) {
      return NdArrays.toIndArray(coder.encode(rows.read(0, 0)));
    }
    try (Stream<SparseArray> codes = coder.encode(rows)) {
      return stack(codes.flatMap(NdMethods::denseRows).iterator(), rows.count());
    }
  }

  /**
   * Returns one row of features for each image.
   *
   * @param images {@code [n, 1 or 3, height, width]}, as Deeplearning4j has them, with values as
   *     {@link NdArrays#image} takes them; for channels last, pass {@code images.permute(0, 3, 1,
   *     2)}
   */
  public static INDArray features(Predictor predictor, INDArray images) {
    if (images.rank() != 4 || images.size(0) == 0 || (images.size(1) != 1 && images.size(1) != 3)) {
      throw new IllegalArgumentException(
          "shape %s is not a batch of images; give [n, 1 or 3, height, width], which permute(0, 3, 1, 2) makes of channels last"
              .formatted(Arrays.toString(images.shape())));
    }
    Strided batch = Strided.of(images);
    Stream<ImageSource> sources =
        IntStream.range(0, batch.shape().extent(0))
            .mapToObj(i -> NdArrays.image("image " + i, batch.picture(i)));
    try (Stream<Features> features = predictor.features(sources)) {
      return stack(features.map(Features::values).iterator(), images.size(0));
    }
  }

  /** Puts blocks of rows, of which there is at least one, under one another. */
  static INDArray stack(Iterator<Array> blocks, long rows) {
    Array block = blocks.next();
    int length = block.shape().columns();
    INDArray matrix = Nd4j.createUninitialized(DataType.FLOAT, new long[] {rows, length}, 'c');
    for (long at = 0; ; block = blocks.next()) {
      if (block.shape().columns() != length) {
        throw new IllegalArgumentException(
            "features of lengths %d and %d make no matrix; end the recipe in a layer that pools over the image"
                .formatted(length, block.shape().columns()));
      }
      NdArrays.put(block, matrix, at);
      at += block.data().length;
      if (!blocks.hasNext()) {
        return matrix;
      }
    }
  }

  /** Expands a few rows at a time, as a whole chunk of codes may not fit on the heap. */
  private static Stream<Array> denseRows(SparseArray codes) {
    int rows = codes.shape().rows();
    int atoms = codes.shape().columns();
    int step = Math.max(1, (1 << 16) / atoms);
    return IntStream.iterate(0, from -> from < rows, from -> from + step)
        .mapToObj(
            from -> {
              Array block = Array.zeros(Shape.of(Math.min(step, rows - from), atoms));
              for (int row = 0; row < block.shape().rows(); row++) {
                for (int at = codes.starts()[from + row];
                    at < codes.starts()[from + row + 1];
                    at++) {
                  block.data()[row * atoms + codes.columns()[at]] = codes.values()[at];
                }
              }
              return block;
            });
  }
}
