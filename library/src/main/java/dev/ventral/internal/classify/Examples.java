package dev.ventral.internal.classify;

import dev.ventral.internal.layer.HostRows;
import dev.ventral.internal.sparse.Draw;
import dev.ventral.layer.Rows;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The classes of the training rows, and which rows are copies of each other. */
final class Examples {
  /** The number of folds that rows are held out in. */
  static final int FOLDS = 5;

  private static final int GLANCE = 1024;

  private final int[] labels;
  private final int[] sizes;
  private final int[] originals;

  /** Takes the labels of rows that all differ. */
  Examples(int[] labels, int classes) {
    this(labels, classes, IntStream.range(0, labels.length).toArray());
  }

  private Examples(int[] labels, int classes, int[] originals) {
    this.labels = labels;
    this.originals = originals;
    this.sizes = new int[classes];
    Arrays.stream(labels).forEach(label -> sizes[label]++);
  }

  /** Finds the copies among rows, which must be held out together or would vouch for each other. */
  static Examples of(Rows rows, int[] labels, int classes) {
    int[] originals = IntStream.range(0, labels.length).toArray();
    int middle = Math.max(0, (rows.length() - GLANCE) / 2);
    int end = Math.min(rows.length(), middle + GLANCE);
    // Whole rows are read only where a stretch of them agrees.
    for (List<Integer> alike :
        Arrays.stream(originals)
            .boxed()
            .collect(
                Collectors.groupingBy(row -> hash(rows.block(row, row + 1, middle, end).data())))
            .values()) {
      Map<Long, Integer> firsts = new HashMap<>();
      for (int row : alike.size() > 1 ? alike : List.<Integer>of()) {
        originals[row] = firsts.computeIfAbsent(hash(HostRows.row(rows, row)), any -> row);
      }
    }
    return new Examples(labels, classes, originals);
  }

  int count() {
    return labels.length;
  }

  int classes() {
    return sizes.length;
  }

  int[] labels() {
    return labels;
  }

  /** Returns the number of rows in each class. */
  int[] sizes() {
    return sizes;
  }

  /** Returns the number of rows in each class, without the later copies of any row. */
  int[] distinctSizes() {
    int[] distinct = new int[sizes.length];
    IntStream.range(0, count())
        .filter(row -> originals[row] == row)
        .forEach(row -> distinct[labels[row]]++);
    return distinct;
  }

  /** Returns the labels of some rows. */
  int[] labelsOf(int[] rows) {
    return Arrays.stream(rows).map(row -> labels[row]).toArray();
  }

  /** Returns the first row with the same values as this one. */
  int original(int row) {
    return originals[row];
  }

  /** Returns each class's rows in random order, without the later copies of any row. */
  int[][] shuffledByClass(RandomGenerator random) {
    int[] order = IntStream.range(0, count()).filter(row -> originals[row] == row).toArray();
    Draw.shuffle(order, random);
    Map<Integer, List<Integer>> byClass =
        Arrays.stream(order).boxed().collect(Collectors.groupingBy(row -> labels[row]));
    return IntStream.range(0, classes())
        .mapToObj(
            label -> byClass.getOrDefault(label, List.of()).stream().mapToInt(row -> row).toArray())
        .toArray(int[][]::new);
  }

  /** Returns each row's fold. Classes of one size lose equally many rows to each fold. */
  int[] folds(RandomGenerator random) {
    int[] folds = new int[count()];
    int[][] byClass = shuffledByClass(random);
    for (int label = 0; label < byClass.length; label++) {
      for (int place = 0; place < byClass[label].length; place++) {
        // Classes of one row take turns, or the first fold could leave nothing to train on.
        folds[byClass[label][place]] = (byClass[label].length == 1 ? label : place) % FOLDS;
      }
    }
    return Arrays.stream(originals).map(row -> folds[row]).toArray();
  }

  private static long hash(float[] values) {
    long hash = 0;
    for (float value : values) {
      hash = Long.rotateLeft(hash + Float.floatToRawIntBits(value), 23) * 0x9E3779B97F4A7C15L;
    }
    return hash;
  }
}
