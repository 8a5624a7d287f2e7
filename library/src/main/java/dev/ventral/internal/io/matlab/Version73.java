package dev.ventral.internal.io.matlab;

import dev.ventral.internal.io.matlab.MatlabValue.Cells;
import dev.ventral.internal.io.matlab.MatlabValue.Numeric;
import dev.ventral.internal.io.matlab.MatlabValue.Other;
import io.jhdf.HdfFile;
import io.jhdf.api.Attribute;
import io.jhdf.api.Dataset;
import io.jhdf.api.Node;
import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;

/** Reads the MAT-files of version 7.3, which are HDF5 with every array transposed. */
final class Version73 {
  private static final String NUMERIC_CLASSES = "double|single|logical|u?int\\d+";

  /** Deflate shrinks nothing more than this. */
  private static final int BEST_COMPRESSION = 1032;

  private final Path file;
  private final HdfFile hdf;
  private long heldBytes;

  private Version73(Path file, HdfFile hdf) {
    this.file = file;
    this.hdf = hdf;
  }

  static Map<String, MatlabValue> read(Path file) throws IOException {
    try (HdfFile hdf = Allocations.within(0, file, () -> new HdfFile(file))) {
      Version73 reader = new Version73(file, hdf);
      Map<String, MatlabValue> variables = new LinkedHashMap<>();
      for (Node node : Allocations.within(0, file, hdf::getChildren).values()) {
        if (!node.getName().startsWith("#")) { // Such groups hold the elements of cell arrays.
          variables.put(node.getName(), reader.value(node));
        }
      }
      return variables;
    }
  }

  private MatlabValue value(Node node) throws IOException {
    Map<String, Attribute> attributes = Allocations.within(heldBytes, file, node::getAttributes);
    Attribute declared = attributes.get("MATLAB_class");
    String name = declared == null ? "unknown" : String.valueOf(declared.getData());
    if (attributes.containsKey("MATLAB_empty")) {
      return name.equals("cell") ? new Cells(List.of()) : Numeric.EMPTY;
    }
    if (!(node instanceof Dataset dataset)) {
      return Other.ofClass(attributes.containsKey("MATLAB_sparse") ? "sparse" : name);
    }
    if (name.equals("cell")) {
      List<MatlabValue> elements = new ArrayList<>();
      for (long address : (long[]) data(dataset)) {
        elements.add(
            value(Allocations.within(heldBytes, file, () -> hdf.getNodeByAddress(address))));
      }
      return new Cells(elements);
    }
    if (!name.matches(NUMERIC_CLASSES)) {
      return Other.ofClass(name);
    }
    int[] extents = dataset.getDimensions();
    if (extents.length != 2) {
      return Other.ofRank(extents.length);
    }
    if (dataset.isCompound()) {
      return Other.COMPLEX;
    }
    IntToDoubleFunction values = numbers(data(dataset));
    int rows = extents[1];
    return new Numeric(
        rows, extents[0], (row, column) -> values.applyAsDouble(column * rows + row));
  }

  private Object data(Dataset dataset) throws IOException {
    long bytes = dataset.getSizeInBytes();
    boolean compressed = !dataset.getFilters().isEmpty();
    if (bytes < 0 || bytes > Files.size(file) * (compressed ? BEST_COMPRESSION : 1)) {
      throw new IOException("a matrix is larger than its file");
    }
    heldBytes += bytes;
    // The library holds the bytes and the numbers at once.
    return Allocations.within(heldBytes + bytes, file, dataset::getDataFlat);
  }

  private static IntToDoubleFunction numbers(Object flat) {
    if (flat instanceof double[] doubles) {
      return i -> doubles[i];
    }
    if (flat instanceof float[] floats) {
      return i -> floats[i];
    }
    return i -> ((Number) Array.get(flat, i)).doubleValue();
  }
}
