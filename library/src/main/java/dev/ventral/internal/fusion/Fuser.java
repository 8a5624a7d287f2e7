package dev.ventral.internal.fusion;

import dev.ventral.engine.Array;
import dev.ventral.internal.layer.HostRows;
import dev.ventral.internal.layer.Learned;
import dev.ventral.internal.linalg.Standardiser;
import dev.ventral.job.Job;
import dev.ventral.layer.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Fitted fusion of features that lie side by side in a row. Immutable. */
public final class Fuser {
  private final int[] lengths;
  private final int[] signs;
  private final List<Stage> stages;

  private Fuser(int[] lengths, int[] signs, List<Stage> stages) {
    this.lengths = lengths;
    this.signs = signs;
    this.stages = List.copyOf(stages);
  }

  /**
   * Fuses the first two parts of the rows, then that result with the third, and so on.
   *
   * @param signs for each part, −1 if it is to be negated first and otherwise 1
   */
  public static Fuser incremental(Job job, Rows rows, List<Integer> signs) {
    Fuser fuser = unfused(rows, signs);
    for (int part = 1; part < signs.size(); part++) {
      fuser = fuser.then(job, rows, part, part + 1);
    }
    return fuser;
  }

  /** Fuses the first {@code firstGroup} parts, taken as one, with the rest. */
  public static Fuser grouped(Job job, Rows rows, List<Integer> signs, int firstGroup) {
    Fuser fuser = unfused(rows, signs);
    if (firstGroup < 1 || firstGroup >= signs.size()) {
      throw new IllegalArgumentException(
          "a first group of %d does not divide %d features; choose 1 to %d"
              .formatted(firstGroup, signs.size(), signs.size() - 1));
    }
    return fuser.then(job, rows, firstGroup, signs.size());
  }

  /** Restores what {@link #arrays} gave. */
  static Fuser from(Map<String, Array> learned) {
    List<Stage> stages = new ArrayList<>();
    for (Array table : Learned.numbered(learned, "templates")) {
      stages.add(
          new Stage(
              new Standardiser(Learned.array(learned, "before" + stages.size())),
              table,
              new Standardiser(Learned.array(learned, "after" + stages.size()))));
    }
    return new Fuser(
        Learned.integers(learned, "lengths"), Learned.integers(learned, "signs"), stages);
  }

  /** Returns the length of each feature. */
  public List<Integer> lengths() {
    return Arrays.stream(lengths).boxed().toList();
  }

  /** Returns what each stage found. */
  public List<TemplatePair> templates() {
    return stages.stream().map(Stage::templates).toList();
  }

  /** Transforms a row in place, and returns it. */
  public float[] apply(float[] row) {
    for (int part = 0; part < signs.length; part++) {
      for (int column = start(part), end = start(part + 1); column < end; column++) {
        row[column] *= (float) signs[part];
      }
    }
    stages.forEach(stage -> stage.apply(row));
    return row;
  }

  /** Returns the first column of a feature or, after the last, the length of a row. */
  int start(int part) {
    return Arrays.stream(lengths, 0, part).sum();
  }

  Map<String, Array> arrays() {
    Map<String, Array> arrays = new LinkedHashMap<>();
    arrays.put("lengths", Learned.ofIntegers(Arrays.stream(lengths)));
    arrays.put("signs", Learned.ofIntegers(Arrays.stream(signs)));
    for (int stage = 0; stage < stages.size(); stage++) {
      arrays.put("before" + stage, stages.get(stage).before().table());
      arrays.put("templates" + stage, stages.get(stage).table());
      arrays.put("after" + stage, stages.get(stage).after().table());
    }
    return arrays;
  }

  private static Fuser unfused(Rows rows, List<Integer> signs) {
    List<Integer> lengths = rows.partLengths();
    if (lengths.size() < 2 || lengths.contains(0) || rows.count() < 2) {
      throw new IllegalArgumentException(
          "fusion needs two or more features that are not empty, of two or more images, not lengths %s of %d"
              .formatted(lengths, rows.count()));
    }
    if (signs.size() != lengths.size()) {
      throw new IllegalArgumentException(
          "signs %s do not fit %d features; give one for each".formatted(signs, lengths.size()));
    }
    return new Fuser(
        lengths.stream().mapToInt(x -> x).toArray(),
        signs.stream().mapToInt(x -> x).toArray(),
        List.of());
  }

  /** Adds the stage that fuses the parts below {@code split} with those up to {@code end}. */
  private Fuser then(Job job, Rows rows, int split, int end) {
    Stage stage =
        Stage.fit(
            job, rows.count(), row -> apply(HostRows.row(rows, row)), start(split), start(end));
    return new Fuser(lengths, signs, Stream.concat(stages.stream(), Stream.of(stage)).toList());
  }
}
