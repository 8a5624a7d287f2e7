package dev.ventral.model;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.internal.dataset.IndexedMatrix;
import dev.ventral.internal.dataset.LibsvmLines;
import dev.ventral.internal.dataset.MapFolder;
import dev.ventral.internal.io.AtomicFile;
import dev.ventral.internal.io.FileNames;
import dev.ventral.internal.io.IoConsumer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a layer's output for a data set, in input order and in little memory.
 *
 * <p>The target's name chooses the form:
 *
 * <ul>
 *   <li>{@code X.npy}: a float32 row an image, and {@code X.csv} ({@code path,label}) row for row.
 *   <li>{@code X.libsvm}: that format. Labels that are all whole numbers are kept. Others are
 *       numbered from 1 in sorted order, among the model's labels if it has them all. No label is
 *       0.
 *   <li>A folder: one {@code .npz} an image, and {@code index.csv} ({@code path,label,file}).
 * </ul>
 *
 * <p>Paths in the CSV files are absolute or start from that file's folder, so each is a list that
 * {@link Dataset#read} takes. An older output stays whole until the new one is. A CSV file or a map
 * is replaced only if it is from an earlier output and unchanged, and an output that another thread
 * or process is writing is refused.
 */
public final class FeatureFiles {
  private static final Set<String> MISLEADING_EXTENSIONS =
      Set.of("csv", "tsv", "txt", "npz", "json", "h5", "mat", "svm", "ventral");

  private FeatureFiles() {}

  /** Refuses a target that {@link #write} would refuse, so that no work is done in vain. */
  public static void checkTarget(Dataset dataset, Path target) throws IOException {
    switch (form(target)) {
      case NPY -> {
        checkNotInput(dataset, target);
        checkNotInput(dataset, IndexedMatrix.index(target));
        new IndexedMatrix(target).close();
      }
      case LIBSVM -> {
        checkNotInput(dataset, target);
        AtomicFile.checkWritable(target);
      }
      case MAPS -> {
        checkNotInput(dataset, MapFolder.index(target));
        MapFolder.check(target);
      }
    }
  }

  /**
   * Computes and writes a layer, and returns the number of images written. Those that cannot be
   * read are reported to the predictor's job.
   *
   * @throws IllegalArgumentException if no image can be read, or rows would differ in length
   */
  public static long write(Predictor predictor, Dataset dataset, String layer, Path target)
      throws IOException {
    return write(predictor, dataset, List.of(layer), target);
  }

  /**
   * Does the same for several layers, in one pass. A row holds their values in the order given. In
   * a folder, the key of each part of a layer starts with the layer's name, as in {@code
   * layer.part}.
   */
  public static long write(Predictor predictor, Dataset dataset, List<String> layers, Path target)
      throws IOException {
    checkTarget(dataset, target);
    dataset.skipped().forEach(predictor.job()::skip);
    return switch (form(target)) {
      case NPY -> writeNpy(predictor, dataset, layers, target);
      case LIBSVM -> writeLibsvm(predictor, dataset, layers, target);
      case MAPS -> writeMaps(predictor, dataset, layers, target);
    };
  }

  private enum Form {
    NPY,
    LIBSVM,
    MAPS
  }

  private static Form form(Path target) {
    String extension = FileNames.extension(target);
    if (extension.equals("npy")) {
      return Form.NPY;
    }
    if (extension.equals("libsvm")) {
      return Form.LIBSVM;
    }
    if (!Files.isDirectory(target)
        && (Files.exists(target) || MISLEADING_EXTENSIONS.contains(extension))) {
      throw new IllegalArgumentException(
          "cannot write features to %s; end the name in .npy or .libsvm, or name a folder for maps"
              .formatted(FileNames.text(target)));
    }
    return Form.MAPS;
  }

  private static void checkNotInput(Dataset dataset, Path file) throws IOException {
    List<Path> stacks =
        dataset.images().stream()
            .filter(image -> !image.placeInFile().isEmpty())
            .flatMap(image -> image.file().stream())
            .distinct()
            .toList();
    checkNotAmong(dataset.lists(), "list", file);
    checkNotAmong(stacks, "stack", file);
  }

  private static void checkNotAmong(List<Path> inputs, String kind, Path file) throws IOException {
    for (Path input : inputs) {
      if (Files.exists(file) && Files.exists(input) && Files.isSameFile(input, file)) {
        throw new IllegalArgumentException(
            "the output would overwrite the input %s %s; choose another name for the output"
                .formatted(kind, FileNames.text(input)));
      }
    }
  }

  private static long writeNpy(
      Predictor predictor, Dataset dataset, List<String> layers, Path target) throws IOException {
    try (IndexedMatrix matrix = new IndexedMatrix(target)) {
      drain(
          rows(predictor, dataset, layers),
          row -> matrix.add(dataset.entries().get((int) row.index()), row.values()));
      return matrix.commit();
    }
  }

  private static long writeLibsvm(
      Predictor predictor, Dataset dataset, List<String> layers, Path target) throws IOException {
    LibsvmLines lines = new LibsvmLines(dataset.classes(), predictor.model().labels());
    try (AtomicFile file = AtomicFile.create(target)) {
      long count =
          drain(
              rows(predictor, dataset, layers),
              row -> {
                String label = dataset.entries().get((int) row.index()).label();
                lines.write(label, row.values().data(), file.stream());
              });
      file.commit();
      return count;
    }
  }

  private static long writeMaps(
      Predictor predictor, Dataset dataset, List<String> layers, Path target) throws IOException {
    try (MapFolder folder = new MapFolder(target)) {
      drain(
          predictor.maps(dataset.images().stream(), layers).map(maps -> together(layers, maps)),
          maps -> folder.add(dataset.entries().get((int) maps.index()), maps.parts()));
      return folder.commit();
    }
  }

  private static Stream<Features> rows(Predictor predictor, Dataset dataset, List<String> layers) {
    return predictor.features(dataset.images().stream(), layers).map(new SameLength());
  }

  private static Maps together(List<String> layers, List<Maps> outputs) {
    Map<String, Array> parts = new LinkedHashMap<>();
    for (int i = 0; i < layers.size(); i++) {
      Map<String, Array> own = outputs.get(i).parts();
      String prefix = layers.size() > 1 && own.size() > 1 ? layers.get(i) + "." : "";
      own.forEach((part, values) -> parts.put(prefix + part, values));
    }
    return new Maps(outputs.get(0).index(), outputs.get(0).name(), parts);
  }

  /** Writes the results, of which there must be some, and closes their stream. */
  private static <T> long drain(Stream<T> results, IoConsumer<T> write) throws IOException {
    long count = 0;
    try (results) {
      for (Iterator<T> rest = results.iterator(); rest.hasNext(); count++) {
        write.accept(rest.next());
      }
    }
    if (count == 0) {
      throw new IllegalArgumentException("none of the images could be read; nothing was written");
    }
    return count;
  }

  /** Passes rows on while they are as long as the first. */
  private static final class SameLength implements UnaryOperator<Features> {
    private @Nullable Features first;

    @Override
    public Features apply(Features row) {
      first = Objects.requireNonNullElse(first, row);
      int expected = first.values().data().length;
      if (row.values().data().length != expected) {
        throw new IllegalArgumentException(
            "%s gives %d values but %s gave %d; use images of one size, or name a folder for maps"
                .formatted(row.name(), row.values().data().length, first.name(), expected));
      }
      return row;
    }
  }
}
