package dev.ventral.internal.fit;

import dev.ventral.dataset.Dataset;
import dev.ventral.internal.run.Runner;
import dev.ventral.internal.sparse.Draw;
import dev.ventral.job.Job;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One pool of images, split anew into training and test images for each trial.
 *
 * <p>Copies of a picture count as one image, so that none lands on both sides.
 *
 * <p>With several trials, the first min(5, ⌈N/3⌉) of each class's N training images train in every
 * trial, and features are learned from them alone, so no test image ever shapes a feature.
 */
public final class Splits {
  private static final System.Logger LOG = System.getLogger("dev.ventral");

  private final int train;
  private final int anchored;
  private final Job job;
  private final List<int[]> members;

  /** The places in the pool of one trial's images. */
  public static final class Split {
    private final int[] training;
    private final int[] test;

    /** Takes the places as they are. */
    public Split(int[] training, int[] test) {
      this.training = training;
      this.test = test;
    }

    /** Returns the training images. */
    public int[] training() {
      return training;
    }

    /** Returns the test images. */
    public int[] test() {
      return test;
    }
  }

  /** Reads into an empty pool {@code train} and at most {@code test} more images of each class. */
  public Splits(
      Runner runner, List<Dataset.Entry> labelled, Corpus pool, int train, int test, int trials) {
    this.train = train;
    this.anchored = trials == 1 ? train : Math.min(5, (train + 2) / 3);
    this.job = runner.job();
    Map<String, List<Dataset.Entry>> byClass =
        labelled.stream()
            .collect(
                Collectors.groupingBy(
                    entry -> Objects.requireNonNull(entry.label()),
                    TreeMap::new,
                    Collectors.toList()));
    byClass.forEach((label, images) -> checkEnough(label, images.size(), "images"));
    fill(runner, byClass, pool, (int) Math.min(Integer.MAX_VALUE, (long) train + test));

    List<String> labels = pool.labels();
    Map<String, List<Integer>> places =
        IntStream.range(0, pool.size()).boxed().collect(Collectors.groupingBy(labels::get));
    this.members = new ArrayList<>();
    for (String label : byClass.keySet()) {
      List<Integer> read = places.getOrDefault(label, List.of());
      checkEnough(label, read.size(), "distinct, readable images");
      members.add(read.stream().mapToInt(Integer::intValue).toArray());
    }
  }

  /** Returns the images that train in every trial. */
  public int[] anchored() {
    return members.stream().flatMapToInt(places -> Arrays.stream(places, 0, anchored)).toArray();
  }

  /** Returns the split of one trial, numbered from 0. */
  public Split trial(int trial) {
    IntStream.Builder training = IntStream.builder();
    IntStream.Builder test = IntStream.builder();
    RandomGenerator random = job.random("trial", trial);
    for (int[] places : members) {
      int[] free = Arrays.copyOfRange(places, anchored, places.length);
      Draw.shuffle(free, random);
      Arrays.stream(places, 0, anchored).forEach(training);
      Arrays.stream(free, 0, train - anchored).forEach(training);
      Arrays.stream(free, train - anchored, free.length).forEach(test);
    }
    return new Split(training.build().toArray(), test.build().sorted().toArray());
  }

  /**
   * Deals a pool into folds, class by class, and returns a split for each fold that is not empty.
   * Copies of a picture share a fold.
   */
  public static List<Split> folds(Corpus pool, int folds, Job job) {
    int[] classes = pool.classIndices();
    int[] foldOf = new int[pool.size()];
    Map<Long, Integer> dealt = new HashMap<>();
    Arrays.stream(Draw.distinct(pool.size(), pool.size(), job.random("folds", 0)))
        .boxed()
        .sorted(Comparator.comparingInt(image -> classes[image]))
        .forEachOrdered(
            image -> {
              int next = dealt.size() % folds;
              foldOf[image] =
                  dealt.computeIfAbsent(pool.identities().get(image).pixels(), any -> next);
            });
    return IntStream.range(0, Math.min(folds, dealt.size()))
        .mapToObj(
            fold ->
                new Split(
                    IntStream.range(0, foldOf.length).filter(i -> foldOf[i] != fold).toArray(),
                    IntStream.range(0, foldOf.length).filter(i -> foldOf[i] == fold).toArray()))
        .toList();
  }

  /**
   * Reads a random choice of each class, topping up for those that turn out unreadable, or copies.
   */
  private void fill(
      Runner runner, Map<String, List<Dataset.Entry>> byClass, Corpus pool, int wanted) {
    Map<String, Iterator<Dataset.Entry>> reserves = new LinkedHashMap<>();
    List<Dataset.Entry> alwaysTrained = new ArrayList<>();
    byClass.forEach(
        (label, images) -> {
          int[] order =
              Draw.distinct(images.size(), images.size(), job.random("pool", reserves.size()));
          reserves.put(label, Arrays.stream(order).mapToObj(images::get).iterator());
          Arrays.stream(order, 0, anchored).mapToObj(images::get).forEach(alwaysTrained::add);
        });
    PixelRanges.learn(runner, alwaysTrained);
    int copies = 0;
    while (true) {
      Map<String, Long> counts =
          pool.labels().stream()
              .collect(Collectors.groupingBy(label -> label, Collectors.counting()));
      List<Dataset.Entry> next = new ArrayList<>();
      reserves.forEach(
          (label, reserve) -> {
            for (long count = counts.getOrDefault(label, 0L);
                count < wanted && reserve.hasNext();
                count++) {
              next.add(reserve.next());
            }
          });
      if (next.isEmpty()) {
        break;
      }
      pool.read(runner, next);
      copies += pool.dropCopies();
    }
    if (copies > 0) {
      LOG.log(
          System.Logger.Level.WARNING,
          "left out {0,choice,1#1 image that is a copy|1<{0} images that are copies} of another, so that no picture is both trained on and tested",
          copies);
    }
  }

  private void checkEnough(String label, int count, String noun) {
    if (count <= train) {
      throw new IllegalArgumentException(
          "class '%s' has %d %s, too few to train on %d and test on the rest; train on fewer, or add images"
              .formatted(label, count, noun, train));
    }
  }
}
