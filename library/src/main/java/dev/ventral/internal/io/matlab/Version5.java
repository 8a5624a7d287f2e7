package dev.ventral.internal.io.matlab;

import dev.ventral.internal.io.matlab.MatlabValue.Cells;
import dev.ventral.internal.io.matlab.MatlabValue.Numeric;
import dev.ventral.internal.io.matlab.MatlabValue.Other;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.InflaterInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BoundedInputStream;
import us.hebi.matlab.mat.format.BufferAllocator;
import us.hebi.matlab.mat.format.Mat5;
import us.hebi.matlab.mat.types.Array;
import us.hebi.matlab.mat.types.Cell;
import us.hebi.matlab.mat.types.MatFile;
import us.hebi.matlab.mat.types.Matrix;
import us.hebi.matlab.mat.types.Source;
import us.hebi.matlab.mat.types.Sources;

/** Reads the MAT-files of versions 5 to 7. */
final class Version5 {
  private static final int HEADER = 128;
  private static final int TAG = 8;
  private static final int COMPRESSED = 15;

  private Version5() {}

  static Map<String, MatlabValue> read(Path file) throws IOException {
    long bytes = contentBytes(file);
    return Allocations.within(
        bytes,
        file,
        () -> {
          Map<String, MatlabValue> variables = new LinkedHashMap<>();
          try (Source source = Sources.openStreamingFile(file.toFile())) {
            MatFile mat =
                Mat5.newReader(source)
                    .disableSubsystemProcessing()
                    .setBufferAllocator(new HeapBuffers(bytes))
                    .readMat();
            mat.getEntries().forEach(entry -> variables.put(entry.getName(), of(entry.getValue())));
          }
          variables.remove(""); // MATLAB keeps the insides of its objects under no name.
          return variables;
        });
  }

  /** Returns the size of the variables once inflated, which also tests their checksums. */
  private static long contentBytes(Path file) throws IOException {
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
      boolean little = IOUtils.toByteArray(in, HEADER)[HEADER - 2] == 'I';
      long total = 0;
      for (byte[] bytes = in.readNBytes(TAG); bytes.length > 0; bytes = in.readNBytes(TAG)) {
        ByteBuffer tag =
            ByteBuffer.wrap(bytes).order(little ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
        boolean compressed = tag.getInt() == COMPRESSED;
        long length = Integer.toUnsignedLong(tag.getInt());
        BoundedInputStream element =
            BoundedInputStream.builder()
                .setInputStream(in)
                .setMaxCount(length)
                .setPropagateClose(false)
                .get();
        try (InputStream content = compressed ? new InflaterInputStream(element) : element) {
          total += content.transferTo(OutputStream.nullOutputStream());
        }
        in.skipNBytes(length - element.getCount());
      }
      return total;
    }
  }

  private static MatlabValue of(Array array) {
    if (array instanceof Cell cell) {
      return new Cells(
          IntStream.range(0, cell.getNumElements()).mapToObj(i -> of(cell.get(i))).toList());
    }
    if (IntStream.of(array.getDimensions()).anyMatch(extent -> extent == 0)) {
      return Numeric.EMPTY;
    }
    if (!(array instanceof Matrix matrix)) {
      return Other.ofClass(array.getType().toString());
    }
    if (matrix.getNumDimensions() != 2) {
      return Other.ofRank(matrix.getNumDimensions());
    }
    if (matrix.isComplex()) {
      return Other.COMPLEX;
    }
    Numeric numeric = new Numeric(matrix.getNumRows(), matrix.getNumCols(), matrix::getDouble);
    numeric.get(numeric.rows() - 1, numeric.columns() - 1); // Fails if the extents are damaged.
    return numeric;
  }

  /** Keeps values on the heap, so that they outlive the file and need no closing. */
  private record HeapBuffers(long limit) implements BufferAllocator {
    @Override
    public ByteBuffer allocate(int bytes) {
      if (bytes > limit) {
        throw new IllegalArgumentException("a matrix is larger than its file");
      }
      return ByteBuffer.allocate(bytes);
    }

    @Override
    public void release(ByteBuffer buffer) {}
  }
}
