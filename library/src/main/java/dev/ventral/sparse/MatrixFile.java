package dev.ventral.sparse;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.engine.SparseArray;
import dev.ventral.internal.io.AtomicFile;
import dev.ventral.internal.io.CsrFile;
import dev.ventral.internal.io.CsvMatrix;
import dev.ventral.internal.io.Failures;
import dev.ventral.internal.io.FileNames;
import dev.ventral.internal.io.Float32Rows;
import dev.ventral.internal.io.HeapBudget;
import dev.ventral.internal.io.Npy;
import dev.ventral.internal.io.NpyHeader;
import dev.ventral.internal.io.NpyRows;
import dev.ventral.internal.io.matlab.MatlabFile;
import dev.ventral.internal.io.matlab.MatlabMatrix;
import dev.ventral.job.Job;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A matrix on disk, read a few rows at a time, and the writers of matrices and sparse codes.
 *
 * <p>A file is NumPy's {@code .npy} (floats, integers or booleans, in either byte order and either
 * memory order, of any size), a MAT-file or a CSV table of numbers, told apart by content. Values
 * become float32, and a {@code .npy} vector is one row. Several threads may read at once.
 */
public final class MatrixFile implements Signals, Closeable {
  private static final int BLOCK_VALUES = 1 << 15;

  /** Off the heap, which saves a copy of every value. */
  private static final ThreadLocal<ByteBuffer> BLOCKS =
      ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(BLOCK_VALUES * Long.BYTES));

  private static final int SIGNATURE_BYTES = 16;

  private final String name;
  private final FileChannel channel;
  private final NpyHeader header;
  private final long count;
  private final int length;

  private MatrixFile(String name, FileChannel channel, NpyHeader header) throws IOException {
    this.name = name;
    this.channel = channel;
    this.header = header;
    List<Long> shape = header.shape();
    if (shape.isEmpty() || shape.size() > 2 || header.size() == 0) {
      throw refusal("its shape is %s; give a matrix with at least one row".formatted(shape));
    }
    long columns = shape.get(shape.size() - 1);
    long needed = header.size() * header.type().bytes();
    long present = channel.size() - header.length();
    if (present < needed) {
      throw refusal(
          "it is cut short: shape %s needs %d bytes, and it has %d; copy or save it again"
              .formatted(shape, needed, present));
    }
    if (columns > Integer.MAX_VALUE - 8) {
      throw refusal("rows of %d values are too long; give one signal a row".formatted(columns));
    }
    length = (int) columns;
    count = header.size() / columns;
  }

  /**
   * Opens a matrix. A table or a MAT-file is checked and converted now, into a temporary file.
   *
   * @throws IllegalArgumentException if the file does not hold a matrix of real numbers, or could
   *     be read in two ways
   */
  public static MatrixFile open(Path file) throws IOException {
    return open(file, MatrixLayout.automatic(), Job.defaults());
  }

  /** Opens a matrix of a given layout, and reports to the job while it converts a long table. */
  public static MatrixFile open(Path file, MatrixLayout layout, Job job) throws IOException {
    String name = FileNames.text(file);
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new IllegalArgumentException(name + " is not a file; give a .npy, .mat or CSV file");
    }
    NpyHeader header = npyHeader(file);
    FileChannel channel =
        header != null
            ? FileChannel.open(file)
            : FileChannel.open(
                Files.createTempFile("ventral-", ".f32"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    try {
      header = header == null ? convert(file, layout, job, channel) : header;
      return new MatrixFile(name, channel, layout.columns ? header.transposed() : header);
    } catch (IOException | RuntimeException e) {
      channel.close();
      throw e;
    }
  }

  /** Refuses a target that {@link #write} would refuse, so that no work is done in vain. */
  public static void checkTarget(Path target) throws IOException {
    checkTarget(target, "csv", "a matrix");
  }

  /** Writes a matrix as float32 {@code .npy}, or as {@code .csv} under a header, atomically. */
  public static void write(Array matrix, Path target) throws IOException {
    checkTarget(target);
    boolean npy = FileNames.extension(target).equals("npy");
    AtomicFile.write(target, npy ? out -> Npy.write(matrix, out) : out -> writeCsv(matrix, out));
  }

  /**
   * Writes chunks of codes as they come, atomically, and returns the number of rows.
   *
   * @param chunks of one width
   * @param target {@code .npz}, which {@code scipy.sparse.load_npz} reads, or dense {@code .npy}
   */
  public static long writeCodes(Stream<SparseArray> chunks, Path target) throws IOException {
    checkTarget(target, "npz", "codes");
    if (FileNames.extension(target).equals("npz")) {
      return CsrFile.write(chunks.iterator(), target);
    }
    try (AtomicFile file = AtomicFile.create(target)) {
      NpyRows rows = new NpyRows(file);
      for (Iterator<SparseArray> rest = chunks.iterator(); rest.hasNext(); ) {
        SparseArray chunk = rest.next();
        Array dense = Array.zeros(Shape.of(1, chunk.shape().columns()));
        for (int row = 0; row < chunk.shape().rows(); row++) {
          Arrays.fill(dense.data(), 0);
          for (int entry = chunk.starts()[row]; entry < chunk.starts()[row + 1]; entry++) {
            dense.data()[chunk.columns()[entry]] = chunk.values()[entry];
          }
          rows.append(dense);
        }
      }
      long written = rows.finish();
      file.commit();
      return written;
    }
  }

  @Override
  public long count() {
    return count;
  }

  @Override
  public int length() {
    return length;
  }

  @Override
  public boolean isThreadSafe() {
    return true;
  }

  /** Returns the whole matrix, or says how much memory that would need. */
  public Array read() {
    return read(0, count);
  }

  /**
   * {@inheritDoc}
   *
   * @throws IllegalArgumentException if values are beyond the range of float32
   * @throws UncheckedIOException if the file can no longer be read
   */
  @Override
  public Array read(long from, long to) {
    Objects.checkFromToIndex(from, to, count);
    String what = "reading %d rows of %s".formatted(to - from, name);
    HeapBudget.require((to - from) * length * Float.BYTES, what);
    Array rows = Array.zeros(Shape.of(Math.toIntExact(to - from), length));
    Float32Rows narrowed =
        header.type().isDouble() ? new Float32Rows(name, from, length, rows.data()) : null;
    try {
      if (header.fortranOrder()) {
        for (int column = 0; column < length; column++) {
          readRun(column * count + from, (int) (to - from), rows.data(), column, length, narrowed);
        }
      } else {
        readRun(from * length, rows.data().length, rows.data(), 0, 1, narrowed);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read %s: %s".formatted(name, Failures.reason(e)), e);
    }
    if (narrowed != null) {
      narrowed.finish();
    }
    return rows;
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  /** Reads values that are consecutive in the file into places that are {@code step} apart. */
  private void readRun(
      long first, int values, float[] out, int at, int step, @Nullable Float32Rows narrowed)
      throws IOException {
    int bytes = header.type().bytes();
    ByteBuffer block = BLOCKS.get();
    for (int done = 0; done < values; ) {
      int now = Math.min(values - done, BLOCK_VALUES);
      long position = header.length() + (first + done) * bytes;
      for (block.clear().limit(now * bytes); block.hasRemaining(); ) {
        if (channel.read(block, position + block.position()) < 0) {
          throw new EOFException("it was cut short while in use");
        }
      }
      block.flip().order(header.type().order());
      if (narrowed != null) {
        narrowed.read(block, now, at + done * step, step);
      } else {
        header.type().read(block, now, out, at + done * step, step);
      }
      done += now;
    }
  }

  private static NpyHeader convert(Path file, MatrixLayout layout, Job job, FileChannel channel)
      throws IOException {
    DataOutputStream values =
        new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel)));
    long bytes = Files.size(file);
    String stage = "reading " + FileNames.name(file);
    NpyHeader header =
        MatlabFile.hasSignature(start(file))
            ? MatlabMatrix.convert(file, layout.variable, values)
            : CsvMatrix.convert(
                file,
                layout.table,
                values,
                done -> job.report(stage, done >> 20, (bytes >> 20) + 1));
    values.flush();
    return header;
  }

  /** Returns null for a file that must be converted. */
  private static @Nullable NpyHeader npyHeader(Path file) throws IOException {
    byte[] start = start(file);
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
      String text = new String(start, StandardCharsets.ISO_8859_1);
      if (text.startsWith("PK\3\4") || text.startsWith("HDF", 1)) {
        throw new IllegalArgumentException(
            "it is an archive or a workbook; save the matrix alone, with numpy.save or as CSV");
      }
      boolean npy = NpyHeader.begins(start) || FileNames.extension(file).equals("npy");
      return npy ? NpyHeader.read(in) : null;
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "cannot read %s: %s".formatted(FileNames.text(file), e.getMessage()), e);
    }
  }

  private static byte[] start(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return in.readNBytes(SIGNATURE_BYTES);
    }
  }

  private IllegalArgumentException refusal(String reason) {
    return new IllegalArgumentException("cannot read %s: %s".formatted(name, reason));
  }

  private static void checkTarget(Path target, String otherExtension, String content)
      throws IOException {
    if (!Set.of("npy", otherExtension).contains(FileNames.extension(target))) {
      throw new IllegalArgumentException(
          "cannot write %s to %s; end the name in .npy or .%s"
              .formatted(content, FileNames.text(target), otherExtension));
    }
    AtomicFile.checkWritable(target);
  }

  private static void writeCsv(Array matrix, OutputStream out) throws IOException {
    for (int row = -1; row < matrix.shape().rows(); row++) {
      StringJoiner line = new StringJoiner(",", "", "\n");
      for (int column = 0; column < matrix.shape().columns(); column++) {
        line.add(row < 0 ? "x" + column : Float.toString(matrix.get(row, column)));
      }
      out.write(line.toString().getBytes(StandardCharsets.US_ASCII));
    }
  }
}
