package dev.ventral.internal.jmh.work;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.image.Image;
import dev.ventral.image.ImageSource;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * An image whose pixels stand in for a vector of {@code hmp-fast}: as many, never negative, mostly
 * zero and of about unit length. A tenth of those that are set tell the class.
 */
record PlantedClasses(int index) implements ImageSource {
  static final int CLASSES = 102;

  private static final Shape SHAPE = Shape.of(128, 168, 1);
  private static final int SET = 4000;

  /** Returns examples of every class in turn, which are made only when they are read. */
  static Dataset examples(int first, int count) {
    return Dataset.of(
        IntStream.range(first, first + count)
            .mapToObj(
                index -> new Dataset.Entry(new PlantedClasses(index), "class " + index % CLASSES))
            .toList());
  }

  @Override
  public String name() {
    return "example " + index;
  }

  @Override
  public <T> T read(Function<Image, T> use) {
    Array pixels = Array.zeros(SHAPE);
    SplittableRandom own = new SplittableRandom(index);
    SplittableRandom ofClass = new SplittableRandom(-1 - index % CLASSES);
    for (int i = 0; i < SET; i++) {
      int at = (i % 10 == 0 ? ofClass : own).nextInt(pixels.data().length);
      pixels.data()[at] = (float) own.nextDouble(Math.sqrt(3.0 / SET));
    }
    return use.apply(Image.of(pixels));
  }

  @Override
  public String digest() {
    return Integer.toHexString(index);
  }
}
