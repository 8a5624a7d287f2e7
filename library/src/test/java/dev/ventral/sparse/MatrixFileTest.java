package dev.ventral.sparse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.engine.SparseArray;
import dev.ventral.internal.io.Npy;
import dev.ventral.internal.io.NpyHeader;
import dev.ventral.internal.io.Programs;
import dev.ventral.job.Job;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class MatrixFileTest {
  private static final Array MATRIX =
      Array.ofRows(new float[] {1.5f, 2, -3000.25f}, new float[] {0.25f, 1234.5f, 6});
  private static final String ROWS = "1.5,2,-3000.25\n0.25,1234.5,6\n";

  @TempDir Path folder;

  static Stream<String> tables() {
    return Stream.of(
        ROWS,
        ROWS.strip(),
        "\ufeff" + ROWS.replace("\n", "\r\n"),
        ROWS.replace('\n', '\r'),
        ROWS.replace(',', '\t'),
        ROWS.replace(',', ';'),
        ROWS.replace(',', ';').replace('.', ','),
        ROWS.replace(',', '\t').replace('.', ','),
        "a;b;c\n" + ROWS.replace(',', ';').replace('.', ','),
        ROWS.replace(",", " , "),
        ROWS.replace("\n", ",\n\n  \n,,,\n"),
        ROWS.replace('-', '\u2212'),
        "# saved by numpy\n1.5e+00 2.0e+00 -3.00025e+03\n2.5e-01 1.2345e+03 6.0e+00\n",
        "a,b,c\n" + ROWS,
        "Report for 2024,,\n,,\na,b,c\n" + ROWS,
        "Signals, as measured\na;b;c\n" + ROWS.replace(',', ';'),
        "sep=;\n" + ROWS.replace(',', ';'),
        "a,b,c\n,kg,m\n" + ROWS,
        ",sizes,\na,b,c\n" + ROWS,
        "0,1,2\n1.5,2.0,-3000.25\n0.25,1234.5,6.0\n",
        ",0,1,2\n0,1.5,2,-3000.25\n1,0.25,1234.5,6\n",
        "Unnamed: 0,a,b,c\n7,1.5,2,-3000.25\n3,0.25,1234.5,6\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"x\",1.5,2,-3000.25\n\"y\",0.25,1234.5,6\n");
  }

  @ParameterizedTest
  @MethodSource("tables")
  void aTableAsPeopleSaveItGivesTheSameMatrix(String text) throws IOException {
    assertThat(read(Files.writeString(folder.resolve("m.csv"), text))).isEqualTo(MATRIX);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1,2/3,x|line 2: \"x\" in column 2 is not a number",
        "about 1,2/3,4|line 1: \"about 1\"",
        ",2,3/4,5,6|line 1: \"\" in column 1",
        "1.234,5;2.345,6/1;2|line 1: \"1.234,5\"",
        "nan,nan/1,2|line 1: \"nan\"",
        "1,2/3,4f|\"4f\"",
        "1,2/3,1e99|too large",
        "1,2,3//4,5|line 3: 2 cells, but line 1 has 3",
        "a,b,c/1,2,/3,4,|line 1: 3 column names",
        "0,1,2/3,4,5|may be column names or data",
        "1,234;5/6;7|may have a decimal or a thousands comma",
        "1.5;2/1,234;7|mixes points and commas",
        "a,b|no rows of numbers"
      })
  void anAmbiguousTableNamesTheCause(String text, String message) throws IOException {
    Path file = Files.writeString(folder.resolve("m.csv"), text.replace('/', '\n'));
    assertThatThrownBy(() -> read(file))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("m.csv", message);
  }

  @Test
  void decimalCommasThatOutnumberTheSeparatorsAreStillDecimal() throws IOException {
    Path file = Files.writeString(folder.resolve("m.csv"), "0,5;0,25\n1,125;2,375\n");
    assertThat(read(file).data()).containsExactly(0.5f, 0.25f, 1.125f, 2.375f);
  }

  @ParameterizedTest
  @ValueSource(strings = {"m.npy", "m.CSV"})
  void whatIsWrittenReadsBack(String name) throws IOException {
    SplittableRandom random = new SplittableRandom(2);
    for (int trial = 0; trial < 15; trial++) {
      Array matrix = Array.zeros(Shape.of(random.nextInt(1, 9), random.nextInt(1, 9)));
      for (int i = 0; i < matrix.data().length; i++) {
        matrix.data()[i] = (float) Math.scalb(random.nextGaussian(), random.nextInt(-100, 100));
      }
      MatrixFile.write(matrix, folder.resolve(name));
      assertThat(read(folder.resolve(name))).isEqualTo(matrix);
    }
  }

  @Test
  void readsRowsPastFourGigabytesAndSaysWhatTheWholeNeeds() throws IOException {
    long rows = 1L << 33;
    Path file = folder.resolve("large.npy");
    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.write(NpyHeader.encode("|u1", rows, 4));
      sparse.seek(sparse.length() + 4 * (rows - 1));
      sparse.write(new byte[] {1, 2, 3, (byte) 200});
    }
    try (MatrixFile matrix = MatrixFile.open(file)) {
      assertThat(matrix.count()).isEqualTo(rows);
      assertThat(matrix.read(rows - 2, rows).data()).containsExactly(0, 0, 0, 0, 1, 2, 3, 200);
      assertThatThrownBy(matrix::read).hasMessageContaining("needs 131072 MB");
    }
  }

  @Test
  void aCutFileIsRefusedFromItsHeader() throws IOException {
    Path file = Files.write(folder.resolve("cut.npy"), NpyHeader.encode("<f8", 1L << 30, 64));
    assertThatThrownBy(() -> read(file)).hasMessageContainingAll("cut.npy", "cut short");
  }

  @Test
  void aTransposedMatrixIsCalledThat() throws IOException {
    Path file = Files.writeString(folder.resolve("m.csv"), "1,2\n3,4\n5,6\n");
    Array atoms = Array.ofRows(new float[] {1, 0, 0});
    try (MatrixFile signals = MatrixFile.open(file);
        SparseCoder coder = SparseCoder.open(atoms, 1, 0, Job.defaults().withEngine("reference"))) {
      assertThatThrownBy(() -> coder.encode(signals)).hasMessageContaining("transposed");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"codes.npy", "codes.npz"})
  void codesThatFailMidwayLeaveTheOlderFile(String name) throws IOException {
    Path target = Files.writeString(folder.resolve(name), "older");
    Stream<SparseArray> chunks = Stream.of(2, 3).map(end -> MATRIX.rows(0, end).sparse());

    assertThatThrownBy(() -> MatrixFile.writeCodes(chunks, target))
        .isInstanceOf(IndexOutOfBoundsException.class);
    assertThat(target).hasContent("older");
    assertThat(Programs.names(folder)).containsExactly(name);
  }

  @Test
  void readsWhatNumpySaves() throws Exception {
    Programs.python(
        folder,
        """
        import numpy as np
        a = np.arange(35).reshape(5, 7)
        for kind in "f2 f4 f8 i1 i2 i4 i8 u1 u2 u4 u8".split():
            for name, order in ("little", "<"), ("big", ">"):
                values = a if kind[0] == "u" else a - 9
                np.save(f"{kind}-{name}-c.npy", values.astype(order + kind))
                np.save(f"{kind}-{name}-f.npy", np.asfortranarray(values.astype(order + kind)))
        np.lib.format.write_array(open("u-version2.npy", "wb"), a, (2, 0))
        np.savetxt("u-text.csv", a)
        np.savetxt("u-commas.csv", a, delimiter=",", header="a,b,c,d,e,f,g")
        np.save("x-complex.npy", a * 1j)
        np.save("x-objects.npy", a.astype(object))
        np.save("x-cube.npy", a[None])
        np.save("x-empty.npy", a[:0])
        np.savez("x-archive.npz", a)
        """);
    List<String> names = Programs.names(folder);
    assertThat(names).hasSize(52);
    for (String name : names) {
      if (name.startsWith("x")) {
        assertThatThrownBy(() -> read(folder.resolve(name))).hasMessageContaining(name);
        continue;
      }
      Array expected = Array.zeros(Shape.of(5, 7));
      IntStream.range(0, 35).forEach(i -> expected.data()[i] = name.startsWith("u") ? i : i - 9);
      try (MatrixFile matrix = MatrixFile.open(folder.resolve(name))) {
        assertThat(matrix.read()).as(name).isEqualTo(expected);
        assertThat(matrix.read(1, 3)).as(name).isEqualTo(expected.rows(1, 3));
      }
    }
    try (InputStream in = Files.newInputStream(folder.resolve("u2-big-f.npy"))) {
      assertThat(Npy.read(in).row(1)).startsWith(7, 8, 9);
    }
  }

  @Test
  void numpyAndScipyReadWhatIsWritten() throws Exception {
    Array codes = Array.zeros(Shape.of(40, 9));
    new SplittableRandom(3).ints(50, 0, 360).forEach(i -> codes.data()[i] = i - 100.5f);
    MatrixFile.write(codes, folder.resolve("matrix.npy"));
    MatrixFile.write(codes, folder.resolve("matrix.csv"));
    for (String name : List.of("codes.npz", "codes.npy")) {
      Stream<Array> chunks = Stream.of(codes.rows(0, 1), codes.rows(1, 33), codes.rows(33, 40));
      assertThat(MatrixFile.writeCodes(chunks.map(Array::sparse), folder.resolve(name)))
          .isEqualTo(40);
    }
    MatrixFile.writeCodes(Stream.of(Array.zeros(Shape.of(2, 3)).sparse()), folder.resolve("0.npz"));

    String printed =
        Programs.python(
            folder,
            """
            import numpy as np, scipy.sparse
            a = np.load("matrix.npy")
            codes = scipy.sparse.load_npz("codes.npz")
            codes.check_format()
            assert np.array_equal(a, codes.toarray()) and np.array_equal(a, np.load("codes.npy"))
            assert np.array_equal(a, np.loadtxt("matrix.csv", delimiter=",", skiprows=1))
            assert (a.ravel() == np.arange(360) - 100.5)[a.ravel() != 0].all()
            print(a.shape, codes.dtype, codes.nnz, scipy.sparse.load_npz("0.npz").shape)
            """);
    assertThat(printed).isEqualTo("(40, 9) float32 " + codes.sparse().entries() + " (2, 3)");
  }

  private static Array read(Path file) throws IOException {
    try (MatrixFile matrix = MatrixFile.open(file)) {
      return matrix.read();
    }
  }
}
