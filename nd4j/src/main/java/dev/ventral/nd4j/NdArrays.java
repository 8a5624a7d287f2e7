package dev.ventral.nd4j;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import dev.ventral.image.Image;
import dev.ventral.image.ImageSource;
import dev.ventral.sparse.Signals;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.Function;
import org.bytedeco.javacpp.FloatPointer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.concurrency.AffinityManager;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Converts between ND4J's arrays and Ventral's, whatever their order, strides and type of number.
 *
 * <p>ND4J keeps values off the heap and engines take them from it, so they cross once, straight
 * from where they lie. {@link #signals} and {@link #image} are views that read only what is asked
 * for, so leave their arrays unchanged, and outside any workspace, while they are in use.
 */
public final class NdArrays {
  private NdArrays() {}

  /** Copies an array onto the heap as float32, with the same shape. */
  public static Array toArray(INDArray array) {
    return Strided.of(array).read();
  }

  /** Copies dense or sparse values into a float32 array in C order, with the same shape. */
  public static INDArray toIndArray(HostArray array) {
    long[] extents = Arrays.stream(array.shape().extents()).asLongStream().toArray();
    INDArray copy = Nd4j.createUninitialized(DataType.FLOAT, extents, 'c');
    put(array.dense(), copy, 0);
    return copy;
  }

  /** Returns a view of a matrix's rows. The matrix may be larger than the heap. */
  public static Signals signals(INDArray matrix) {
    Strided rows = Strided.of(matrix);
    Shape shape = rows.shape();
    if (shape.rank() != 2) {
      throw new IllegalArgumentException(
          "shape %s is not a matrix; give one signal a row".formatted(shape));
    }
    return new Signals() {
      @Override
      public long count() {
        return shape.rows();
      }

      @Override
      public int length() {
        return shape.columns();
      }

      @Override
      public Array read(long from, long to) {
        return rows.range(from, to).read();
      }
    };
  }

  /**
   * Returns a view of a picture. For channels first, pass {@code pixels.permute(1, 2, 0)}.
   *
   * @param pixels {@code [height, width]} or {@code [height, width, 1 or 3]}; {@code UINT8} from 0
   *     to 255, or any other type from 0 to 1
   */
  public static ImageSource image(String name, INDArray pixels) {
    return image(name, Strided.of(pixels));
  }

  static ImageSource image(String name, Strided pixels) {
    Shape shape = pixels.shape();
    if (shape.rank() != 2
        && (shape.rank() != 3 || (shape.columns() != 1 && shape.columns() != 3))) {
      throw new IllegalArgumentException(
          "shape %s is not an image; give [height, width, 1 or 3], which permute(1, 2, 0) makes of channels first"
              .formatted(shape));
    }
    return new ImageSource() {
      @Override
      public String name() {
        return name;
      }

      @Override
      public <T> T read(Function<Image, T> use) {
        return use.apply(toImage(pixels));
      }

      /** Its values are already scaled, so no model need read it to find their range. */
      @Override
      public boolean hasWideSamples() {
        return false;
      }

      @Override
      public String digest() throws IOException {
        return ImageSource.of(name, toImage(pixels)).digest();
      }
    };
  }

  /** Writes values into a new float32 array in C order, starting at one of its elements. */
  static void put(Array values, INDArray target, long at) {
    if (values.data().length > 0) {
      Nd4j.getAffinityManager().ensureLocation(target, AffinityManager.Location.HOST);
      new FloatPointer(target.data().addressPointer()).position(at).put(values.data());
      Nd4j.getAffinityManager().tagLocation(target, AffinityManager.Location.HOST);
    }
  }

  private static Image toImage(Strided pixels) {
    Array values = pixels.read();
    if (!pixels.holdsBytes()) {
      return Image.of(values);
    }
    byte[] samples = new byte[values.data().length];
    for (int i = 0; i < samples.length; i++) {
      samples[i] = (byte) (int) values.data()[i];
    }
    Shape shape = values.shape();
    return Image.ofBytes(
        shape.extent(1), shape.extent(0), shape.rank() == 2 ? 1 : shape.columns(), samples);
  }
}
