package dev.ventral.internal.experiment;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Engine;
import dev.ventral.internal.fit.Scorer;
import dev.ventral.internal.fit.Splits;
import dev.ventral.internal.job.Tasks;
import dev.ventral.job.Job;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The task of telling each of eight categories from the background: train on some of the category's
 * images and 50 of the background's, and test on 50 of each.
 */
final class AgainstBackground {
  /** The category's images in a full training set. */
  static final int POSITIVES = 30;

  private static final int NEGATIVES = 50;
  private static final int TEST = 50;
  private static final int CATEGORY_POOL = 100;
  private static final int BACKGROUND_POOL = 250;

  /** Says which images the splits are drawn from. */
  static final String NOTE =
      "Splits are drawn from at most %d images of a category and %d of the background. Prototypes are cut once, from other categories."
          .formatted(CATEGORY_POOL, BACKGROUND_POOL);

  private final Job job;
  private final List<Dataset.Entry> images;
  private final List<Integer> starts = new ArrayList<>();

  AgainstBackground(FusionData data, Job job) {
    this.job = job;
    images = new ArrayList<>(data.first(FusionData.BACKGROUND, NEGATIVES + TEST, BACKGROUND_POOL));
    starts.add(images.size());
    for (String category : FusionData.CATEGORIES) {
      images.addAll(data.first(category, POSITIVES + TEST, CATEGORY_POOL));
      starts.add(images.size());
    }
  }

  /** Returns the images, in the order in which trials expect their features. */
  List<Dataset.Entry> images() {
    return images;
  }

  /** Scores every split of every category. The splits do not depend on what is scored. */
  Accuracies score(String stage, int positives, int splits, Classifier scorer) {
    int categories = FusionData.CATEGORIES.size();
    List<List<Double>> byCategory = new ArrayList<>();
    job.report(stage, 0, categories);
    try (Engine engine = job.openEngine()) {
      for (String name : FusionData.CATEGORIES) {
        int start = starts.get(byCategory.size());
        int count = starts.get(byCategory.size() + 1) - start;
        byCategory.add(
            Tasks.map(
                job,
                splits,
                split -> {
                  Splits.Split background =
                      FusionTrial.draw(
                          0,
                          starts.get(0),
                          NEGATIVES,
                          TEST,
                          job.random("background of " + name, split));
                  Splits.Split category =
                      FusionTrial.draw(
                          start, count, positives, TEST, job.random("split of " + name, split));
                  return scorer.accuracy(
                      new FusionTrial(job.withThreads(1), engine, List.of(category, background)),
                      job.random("elements of " + name, split));
                }));
        job.report(stage, byCategory.size(), categories);
      }
    }
    return new Accuracies(byCategory);
  }

  /** Scores one trial, choosing any random elements from the stream. */
  @FunctionalInterface
  interface Classifier {
    double accuracy(FusionTrial trial, RandomGenerator random);

    /** Returns the mean over several draws of elements. */
    default Classifier over(int subsets) {
      return (trial, random) ->
          Scorer.mean(Stream.generate(() -> accuracy(trial, random)).limit(subsets).toList());
    }
  }

  /** For each category, the accuracy of each split. */
  record Accuracies(List<List<Double>> byCategory) {
    List<Double> of(String category) {
      return byCategory.get(FusionData.CATEGORIES.indexOf(category));
    }

    /** Returns for each split the mean over the categories. */
    List<Double> means() {
      return IntStream.range(0, byCategory.get(0).size())
          .mapToObj(
              split -> Scorer.mean(byCategory.stream().map(splits -> splits.get(split)).toList()))
          .toList();
    }
  }
}
