package dev.ventral.internal.io.matlab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ventral.engine.EngineException;
import dev.ventral.internal.io.Programs;
import dev.ventral.internal.io.matlab.MatlabValue.Cells;
import dev.ventral.internal.io.matlab.MatlabValue.Numeric;
import dev.ventral.internal.io.matlab.MatlabValue.Other;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import us.hebi.matlab.mat.format.Mat5;
import us.hebi.matlab.mat.types.MatFile;
import us.hebi.matlab.mat.types.Sink;
import us.hebi.matlab.mat.types.Sinks;

class MatlabFileTest {
  @TempDir Path folder;

  /** Reads a file with a huge number written over each word in turn, and prints the outcomes. */
  static final class Damager {
    private Damager() {}

    public static void main(String[] files) throws IOException {
      TreeSet<String> outcomes = new TreeSet<>();
      for (String name : files) {
        byte[] whole = Files.readAllBytes(Path.of(name));
        Path copy = Path.of(name + ".damaged");
        for (int at = 128; at + Integer.BYTES <= whole.length; at += Integer.BYTES) {
          ByteBuffer damaged = ByteBuffer.wrap(whole.clone()).order(ByteOrder.LITTLE_ENDIAN);
          outcomes.add(outcome(Files.write(copy, damaged.putInt(at, 0x0700_0000).array())));
        }
      }
      System.out.println(outcomes);
    }
  }

  /** Prints the outcome of reading a file. */
  static final class Reader {
    private Reader() {}

    public static void main(String[] files) throws IOException {
      System.out.println(outcome(Path.of(files[0])));
    }
  }

  @Test
  void readsWhatSciPySaves() throws Exception {
    Programs.python(
        folder,
        """
        import numpy as np, scipy.io, scipy.sparse
        a = np.array([[1, 2, 3], [4, 5, 250]])
        values = {t: a.astype(t) for t in ["float64", "float32", "uint8", "int64"]}
        values |= dict(sparse=scipy.sparse.csc_matrix(a * 1.0), z=a * 1j, cube=a[None], text="hi")
        scipy.io.savemat("plain.mat", values)
        scipy.io.savemat("packed.mat", values, do_compression=True)
        """);
    for (String name : List.of("plain.mat", "packed.mat")) {
      assertThat(MatlabFile.hasSignature(Files.readAllBytes(folder.resolve(name)))).isTrue();
      Map<String, MatlabValue> variables = MatlabFile.read(folder.resolve(name));
      for (String type : List.of("float64", "float32", "uint8", "int64", "sparse")) {
        assertThat(rows(variables.get(type))).isEqualTo(new double[][] {{1, 2, 3}, {4, 5, 250}});
      }
      assertThat(List.of(variables.get("z"), variables.get("cube"), variables.get("text")))
          .extracting(value -> ((Other) value).description())
          .containsExactly("a complex matrix", "an array of 3 dimensions", "a value of class char");
    }
  }

  @Test
  void bothVersionsGiveTheSameCells() throws IOException {
    List<MatlabValue> old =
        ((Cells) MatlabFile.read(fixture("version5.mat")).get("cPatches")).elements();
    List<MatlabValue> hdf =
        ((Cells) MatlabFile.read(fixture("version73.mat")).get("cPatches")).elements();

    assertThat(rows(hdf.get(0))).hasDimensions(36, 2).isEqualTo(rows(old.get(0)));
  }

  @Test
  void damageIsNeverBlamedOnTheHeap() throws Exception {
    Path plain =
        write(
            Mat5.newMatFile().addArray("cells", Mat5.newCell(1, 1).set(0, Mat5.newMatrix(2, 3))),
            0);

    assertThat(inSmallHeap(Damager.class, plain, fixture("version5.mat"), fixture("version73.mat")))
        .endsWith("[damaged, read]");
  }

  @Test
  void aSoundFileThatDoesNotFitAsksForMoreHeap() throws Exception {
    Path large = write(Mat5.newMatFile().addArray("zeros", Mat5.newMatrix(2000, 3000)), 1);

    assertThat(inSmallHeap(Reader.class, large)).contains("needs 46 MB", "-Xmx");
  }

  @Test
  void aWrongChecksumIsNoticed() throws IOException {
    Path file = write(Mat5.newMatFile().addArray("zeros", Mat5.newMatrix(20, 30)), 1);
    byte[] content = Files.readAllBytes(file);
    content[content.length - 1] ^= 1;
    Files.write(file, content);

    assertThatThrownBy(() -> MatlabFile.read(file)).hasMessageContaining("is damaged");
  }

  private static String outcome(Path file) throws IOException {
    try {
      MatlabFile.read(file);
      return "read";
    } catch (IllegalArgumentException e) {
      return "damaged";
    } catch (EngineException.OutOfMemory e) {
      return e.getMessage();
    }
  }

  private static String inSmallHeap(Class<?> main, Object... files) throws Exception {
    return Programs.run(new ProcessBuilder(Programs.java("48m", main, files)));
  }

  private static double[][] rows(MatlabValue value) {
    Numeric matrix = (Numeric) value;
    double[][] rows = new double[matrix.rows()][matrix.columns()];
    for (int row = 0; row < matrix.rows(); row++) {
      for (int column = 0; column < matrix.columns(); column++) {
        rows[row][column] = matrix.get(row, column);
      }
    }
    return rows;
  }

  private Path write(MatFile mat, int deflateLevel) throws IOException {
    Path file = folder.resolve("written.mat");
    try (Sink sink = Sinks.newStreamingFile(file.toFile())) {
      Mat5.newWriter(sink).setDeflateLevel(deflateLevel).writeMat(mat);
    }
    return file;
  }

  private Path fixture(String name) throws IOException {
    try (InputStream in = getClass().getResourceAsStream("/dev/ventral/internal/hmax/" + name)) {
      return Files.write(folder.resolve(name), in.readAllBytes());
    }
  }
}
