package dev.ventral.internal.fit;

import dev.ventral.dataset.Dataset;
import dev.ventral.job.Job;
import dev.ventral.job.Skipped;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Checks the classes of a data set, before and after its images are read. */
public final class Classes {
  private Classes() {}

  /** Returns the images that have a label, and reports those that cannot be used. */
  public static List<Dataset.Entry> labelled(Dataset images, Job job) {
    images.skipped().forEach(job::skip);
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
  public static void checkAllRead(List<Dataset.Entry> given, List<Dataset.Entry> read) {
    Set<String> lost = new TreeSet<>(Dataset.of(given).classes());
    Dataset.of(read).classes().forEach(lost::remove);
    checkNoneLost(lost);
  }

  private static void checkNoneLost(Collection<String> lost) {
    if (!lost.isEmpty()) {
      throw new IllegalArgumentException(
          "no image of the %s '%s' could be read; mend its files, or take the class out"
              .formatted(lost.size() == 1 ? "class" : "classes", String.join("', '", lost)));
    }
  }
}
