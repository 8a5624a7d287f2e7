package dev.ventral.internal.hmax;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import io.jhdf.HdfFile;
import io.jhdf.api.Attribute;
import io.jhdf.api.Dataset;
import io.jhdf.api.Node;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import us.hebi.matlab.mat.format.Mat5;
import us.hebi.matlab.mat.types.Cell;
import us.hebi.matlab.mat.types.MatFile;
import us.hebi.matlab.mat.types.Matrix;
import us.hebi.matlab.mat.types.Source;
import us.hebi.matlab.mat.types.Sources;

/** Reads the cell arrays of numeric matrices in a MAT-file of version 5 to 7, or 7.3 (HDF5). */
final class MatlabCells {
  /** Version 7.3 puts HDF5's signature after a header of this length. */
  private static final int HEADER = 512;

  private MatlabCells() {}

  /** Returns each such variable's matrices, transposed: a MATLAB column is a row. */
  static Map<String, List<Array>> read(Path file) throws IOException {
    String start;
    try (InputStream in = Files.newInputStream(file)) {
      start = new String(in.readNBytes(HEADER + 4), StandardCharsets.ISO_8859_1);
    }
    try {
      return start.startsWith("HDF", HEADER + 1) ? version73(file) : version5(file);
    } catch (IOException | RuntimeException e) {
      throw new IllegalArgumentException(
          "%s is not a whole MAT-file of version 5 to 7.3; save the patch set again with -v7, or name a folder of images"
              .formatted(file),
          e);
    }
  }

  private static Map<String, List<Array>> version5(Path file) throws IOException {
    Map<String, List<Array>> variables = new LinkedHashMap<>();
    try (Source source = Sources.openFile(file.toFile());
        MatFile mat = Mat5.newReader(source).readMat()) {
      for (MatFile.Entry entry : mat.getEntries()) {
        if (entry.getValue() instanceof Cell cell) {
          allPresent(
                  IntStream.range(0, cell.getNumElements())
                      .mapToObj(i -> matrix(cell.<us.hebi.matlab.mat.types.Array>get(i))))
              .ifPresent(matrices -> variables.put(entry.getName(), matrices));
        }
      }
    }
    return variables;
  }

  private static Optional<Array> matrix(us.hebi.matlab.mat.types.Array element) {
    if (element.getNumElements() == 0) {
      return Optional.of(Array.ofRows());
    }
    if (!(element instanceof Matrix matrix) || matrix.getNumDimensions() != 2) {
      return Optional.empty();
    }
    Array rows = Array.zeros(Shape.of(matrix.getNumCols(), matrix.getNumRows()));
    for (int i = 0; i < rows.data().length; i++) {
      rows.data()[i] = matrix.getFloat(i);
    }
    return Optional.of(rows);
  }

  private static Map<String, List<Array>> version73(Path file) {
    Map<String, List<Array>> variables = new LinkedHashMap<>();
    try (HdfFile hdf = new HdfFile(file)) {
      for (Node node : hdf) {
        if (node instanceof Dataset cell
            && isOfClass(cell, "cell")
            && !isEmpty(cell)
            && cell.getDataFlat() instanceof long[] addresses) {
          allPresent(
                  Arrays.stream(addresses)
                      .mapToObj(address -> matrix(hdf.getNodeByAddress(address))))
              .ifPresent(matrices -> variables.put(node.getName(), matrices));
        }
      }
    }
    return variables;
  }

  private static Optional<Array> matrix(Node element) {
    if (isEmpty(element)) {
      return Optional.of(Array.ofRows());
    }
    if (!(element instanceof Dataset matrix)
        || matrix.getDimensions().length != 2
        || !(isOfClass(matrix, "double") || isOfClass(matrix, "single"))) {
      return Optional.empty();
    }
    Object values = matrix.getDataFlat();
    Array rows = Array.zeros(Shape.of(matrix.getDimensions()));
    for (int i = 0; i < rows.data().length; i++) {
      rows.data()[i] =
          values instanceof double[] doubles ? (float) doubles[i] : ((float[]) values)[i];
    }
    return Optional.of(rows);
  }

  private static boolean isEmpty(Node node) {
    return node.getAttribute("MATLAB_empty") != null;
  }

  private static boolean isOfClass(Node node, String name) {
    Attribute declared = node.getAttribute("MATLAB_class");
    return declared != null && name.equals(declared.getData());
  }

  private static Optional<List<Array>> allPresent(Stream<Optional<Array>> elements) {
    List<Optional<Array>> all = elements.toList();
    return Optional.of(all.stream().flatMap(Optional::stream).toList())
        .filter(present -> present.size() == all.size());
  }
}
