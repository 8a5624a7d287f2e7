package dev.ventral.model;

import dev.ventral.dataset.Dataset;
import dev.ventral.image.ImageSource;
import dev.ventral.internal.dataset.LibsvmLines;
import dev.ventral.internal.dataset.MapFolder;
import dev.ventral.internal.dataset.RowIndex;
import dev.ventral.internal.io.AtomicFile;
import dev.ventral.internal.io.FileNames;
import dev.ventral.internal.io.NpyRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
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
 * {@link Dataset#read} takes. An older output stays whole until the new one is.
 */
public final class FeatureFiles {
  private static final Set<String> MISLEADING_EXTENSIONS =
      Set.of("csv", "tsv", "txt", "npz", "json", "h5", "mat", "svm", "ventral");

  private FeatureFiles() {}

  /** Refuses a target that {@link #write} would refuse, so that no work is done in vain. */
  public static void checkTarget(Dataset dataset, Path target) throws IOException {
    switch (form(target)) {
      case NPY -> {
        checkFile(dataset, target);
        Path index = FileNames.withExtension(target, "csv");
        checkFile(dataset, index);
        if (!Files.exists(target)) {
          RowIndex.checkReplaceable(index);
        }
      }
      case LIBSVM -> checkFile(dataset, target);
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
    checkTarget(dataset, target);
    dataset.skipped().forEach(predictor.job()::skip);
    Stream<ImageSource> images = dataset.images().stream();
    if (form(target) == Form.MAPS) {
      try (Stream<Maps> maps = predictor.maps(images, layer)) {
        return writeMaps(requireAny(maps), dataset, target);
      }
    }
    try (Stream<Features> features = predictor.features(images, layer)) {
      Iterator<Features> rows = requireAny(features.map(new SameLength()));
      return form(target) == Form.NPY
          ? writeNpy(rows, dataset, target)
          : writeLibsvm(rows, dataset, predictor.model().labels(), target);
    }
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

  private static void checkFile(Dataset dataset, Path file) throws IOException {
    checkNotInput(dataset, file);
    AtomicFile.checkWritable(file);
  }

  private static void checkNotInput(Dataset dataset, Path file) throws IOException {
    for (Path list : dataset.lists()) {
      if (Files.exists(file) && Files.exists(list) && Files.isSameFile(list, file)) {
        throw new IllegalArgumentException(
            "the output would overwrite the input list %s; choose another name for the output"
                .formatted(FileNames.text(list)));
      }
    }
  }

  private static <T> Iterator<T> requireAny(Stream<T> results) {
    Iterator<T> iterator = results.iterator();
    if (!iterator.hasNext()) {
      throw new IllegalArgumentException("none of the images could be read; nothing was written");
    }
    return iterator;
  }

  private static long writeNpy(Iterator<Features> rows, Dataset dataset, Path target)
      throws IOException {
    try (AtomicFile values = AtomicFile.create(target);
        RowIndex index = new RowIndex(FileNames.withExtension(target, "csv"))) {
      NpyRows matrix = new NpyRows(values);
      while (rows.hasNext()) {
        Features row = rows.next();
        matrix.append(row.values());
        index.add(dataset.entries().get((int) row.index()));
      }
      long count = matrix.finish();
      values.commitWith(index.finish());
      return count;
    }
  }

  private static long writeLibsvm(
      Iterator<Features> rows, Dataset dataset, List<String> modelLabels, Path target)
      throws IOException {
    LibsvmLines lines = new LibsvmLines(dataset.classes(), modelLabels);
    try (AtomicFile file = AtomicFile.create(target)) {
      long count = 0;
      for (; rows.hasNext(); count++) {
        Features row = rows.next();
        String label = dataset.entries().get((int) row.index()).label();
        lines.write(label, row.values().data(), file.stream());
      }
      file.commit();
      return count;
    }
  }

  private static long writeMaps(Iterator<Maps> maps, Dataset dataset, Path target)
      throws IOException {
    try (MapFolder folder = new MapFolder(target)) {
      while (maps.hasNext()) {
        Maps image = maps.next();
        folder.add(dataset.entries().get((int) image.index()), image.parts());
      }
      return folder.commit();
    }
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
