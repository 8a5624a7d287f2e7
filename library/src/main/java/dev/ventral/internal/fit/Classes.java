package dev.ventral.internal.fit;

import dev.ventral.dataset.Dataset;
import dev.ventral.internal.run.Runner;
import dev.ventral.job.Job;
import dev.ventral.job.Skipped;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Checks the classes of a data set, before and after its images are read. */
public final class Classes {
  private static final int REASONS_SHOWN = 3;

  private Classes() {}

  /** Returns the images that have a label, and reports those that cannot be used. */
  public static List<Dataset.Entry> labelled(Dataset images, Job job) {
    images.skipped().forEach(job::skip);
    checkNoneLost(images.skippedClasses(), images.skipped().stream().map(Skipped::reason));
    if (!images.classes().isEmpty()) {
      images.entries().stream()
          .filter(entry -> entry.label() == null)
          .forEach(
              entry ->
                  job.skip(
                      new Skipped(
                          entry.image().name(),
                          "it has no label; put it in the subfolder of its class, or label it in the list")));
    }
    return images.entries().stream().filter(entry -> entry.label() != null).toList();
  }

  /** Refuses images of which a whole class could not be read, as that would change the task. */
  public static void checkAllRead(
      List<Dataset.Entry> given, List<Dataset.Entry> read, Runner runner) {
    Set<String> lost = new TreeSet<>(Dataset.of(given).classes());
    Dataset.of(read).classes().forEach(lost::remove);
    Map<String, String> reasons = runner.skipReasons();
    checkNoneLost(
        lost,
        given.stream()
            .filter(entry -> entry.label() != null && lost.contains(entry.label()))
            .flatMap(entry -> Stream.ofNullable(reasons.get(entry.image().name()))));
  }

  /** Returns a few of the reasons for skipping images, in brackets, or nothing if there is none. */
  static String explain(Stream<String> reasons) {
    List<String> some = reasons.distinct().sorted().limit(REASONS_SHOWN).toList();
    return some.isEmpty() ? "" : " (" + String.join("; ", some) + ")";
  }

  private static void checkNoneLost(Collection<String> lost, Stream<String> reasons) {
    if (!lost.isEmpty()) {
      throw new IllegalArgumentException(
          "no image of the %s '%s' could be read%s; mend its files, or take the class out"
              .formatted(
                  lost.size() == 1 ? "class" : "classes",
                  String.join("', '", lost),
                  explain(reasons)));
    }
  }
}
