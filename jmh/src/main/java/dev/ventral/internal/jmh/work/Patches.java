package dev.ventral.internal.jmh.work;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.image.ImageSource;
import dev.ventral.sparse.Signals;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Any number of centred colour patches, cut from pictures as they are read. */
public final class Patches implements Signals {
  private static final int WIDTH = 300;
  private static final int HEIGHT = 200;
  private static final int CHANNELS = 3;

  private final List<float[]> pictures = new ArrayList<>();
  private final long count;
  private final int side;

  /** Takes the folder that {@link Pictures#of} does. */
  public Patches(String folder, long count, int side) throws IOException {
    this.count = count;
    this.side = side;
    for (ImageSource source : Pictures.of(folder, WIDTH, HEIGHT).stream(32).toList()) {
      pictures.add(source.read(image -> image.pixels(HEIGHT, WIDTH, CHANNELS)).data());
    }
  }

  @Override
  public long count() {
    return count;
  }

  @Override
  public int length() {
    return side * side * CHANNELS;
  }

  @Override
  public Array read(long from, long to) {
    Array rows = Array.zeros(Shape.of(Math.toIntExact(to - from), length()));
    for (int row = 0; row < rows.shape().rows(); row++) {
      cut(from + row, rows.data(), row * length());
    }
    return rows;
  }

  @Override
  public boolean isThreadSafe() {
    return true;
  }

  private void cut(long index, float[] out, int at) {
    SplittableRandom random = new SplittableRandom(index);
    float[] picture = pictures.get(random.nextInt(pictures.size()));
    int corner = random.nextInt(HEIGHT - side) * WIDTH + random.nextInt(WIDTH - side);
    for (int y = 0; y < side; y++) {
      System.arraycopy(
          picture, (corner + y * WIDTH) * CHANNELS, out, at + y * side * CHANNELS, side * CHANNELS);
    }
    int end = at + length();
    float sum = 0;
    for (int i = at; i < end; i++) {
      sum += out[i];
    }
    float mean = sum / length();
    for (int i = at; i < end; i++) {
      out[i] -= mean;
    }
  }
}
