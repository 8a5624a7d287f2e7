package dev.ventral.internal.experiment;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.Shape;
import dev.ventral.internal.classify.KernelMachine;
import dev.ventral.internal.classify.Products;
import dev.ventral.internal.fit.Scorer;
import dev.ventral.internal.fit.Splits;
import dev.ventral.internal.fusion.Fuser;
import dev.ventral.internal.layer.HostRows;
import dev.ventral.internal.linalg.Standardiser;
import dev.ventral.internal.sparse.Draw;
import dev.ventral.job.Job;
import dev.ventral.layer.Rows;
import dev.ventral.model.Findings;
import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One split of some images, on which any features of them can be fused, classified and scored. */
final class FusionTrial {
  /** The elements in a combination of C2 and SIFT2. */
  static final int ELEMENTS = 2000;

  /** The share of them that are C2's. */
  static final double C2_SHARE = 0.8;

  /** The share that did best on other categories and backgrounds than those that are tested. */
  static final double EVEN_SHARE = 0.5;

  /** Says what the two shares mean. */
  static final String SHARES_NOTE =
      "Combinations have 1,600 elements of C2 and 400 of SIFT2, as published; 'even fusion' has 1,000 of each.";

  /** LIBSVM's default. */
  static final double COST = 1;

  private final Job job;
  private final Engine engine;
  private final int[] images;
  private final int[] labels;
  private final int training;
  private final int classes;

  /** Takes for each class the rows, among the features, of its training and its test images. */
  FusionTrial(Job job, Engine engine, List<Splits.Split> byClass) {
    this.job = job;
    this.engine = engine;
    this.classes = byClass.size();
    this.training = byClass.stream().mapToInt(split -> split.training().length).sum();
    List<int[]> groups =
        Stream.concat(
                byClass.stream().map(Splits.Split::training),
                byClass.stream().map(Splits.Split::test))
            .toList();
    this.images = groups.stream().flatMapToInt(Arrays::stream).toArray();
    this.labels =
        IntStream.range(0, groups.size())
            .flatMap(group -> Arrays.stream(groups.get(group)).map(image -> group % classes))
            .toArray();
  }

  /** Draws test and then training images among the {@code count} rows from {@code first} on. */
  static Splits.Split draw(int first, int count, int train, int test, RandomGenerator random) {
    int[] drawn =
        Arrays.stream(Draw.distinct(train + test, count, random))
            .map(index -> first + index)
            .toArray();
    return new Splits.Split(
        Arrays.copyOfRange(drawn, test, drawn.length), Arrays.copyOf(drawn, test));
  }

  /** Returns a feature of this trial's images, with the training images first. */
  Rows whole(Array feature) {
    return HostRows.select(Rows.of(feature), images);
  }

  /** Returns some random elements of a feature of this trial's images. */
  Array subset(Array feature, int elements, RandomGenerator random) {
    int[] columns = Draw.distinct(elements, feature.shape().columns(), random);
    Array subset = Array.zeros(Shape.of(images.length, columns.length));
    for (int row = 0; row < images.length; row++) {
      int start = images[row] * feature.shape().columns();
      for (int i = 0; i < columns.length; i++) {
        subset.data()[row * columns.length + i] = feature.data()[start + columns[i]];
      }
    }
    return subset;
  }

  /** Returns random elements of C2 and of SIFT2, at least one of each, side by side. */
  Rows combine(Array c2, Array sift2, int elements, double c2Share, RandomGenerator random) {
    int ofSift2 = Math.max(1, (int) Math.round(elements * (1 - c2Share)));
    return HostRows.sideBySide(
        List.of(subset(c2, elements - ofSift2, random), subset(sift2, ofSift2, random)));
  }

  /** Fits fusion to the training images, and applies it to all. */
  Rows fuse(Rows pair) {
    Fuser fuser =
        Fuser.incremental(
            job, HostRows.select(pair, IntStream.range(0, training).toArray()), List.of(1, 1));
    Rows fused =
        Rows.of(
            Array.ofRows(
                IntStream.range(0, images.length)
                    .mapToObj(row -> fuser.apply(HostRows.row(pair, row)))
                    .toArray(float[][]::new)));
    int split = pair.partLengths().get(0);
    return HostRows.sideBySide(
        List.of(
            fused.block(0, images.length, 0, split),
            fused.block(0, images.length, split, pair.length())));
  }

  /** Returns the products of the rows, once standardised by the training images. */
  List<Products> standardised(Rows rows) {
    return products(rows, Standardiser.fit(training, row -> HostRows.row(rows, row)));
  }

  /** Returns the accuracy of the linear classifier on the rows as they are. */
  double linearRaw(Rows rows) {
    return accuracy(
        KernelMachine.LINEAR_PAIRS, COST, products(rows, Standardiser.identity(rows.length())));
  }

  /** Returns the accuracy of the linear classifier on the fusion of two features. */
  double linearFused(Rows pair) {
    return linear(fuse(pair));
  }

  /** Returns the accuracy of the linear classifier on standardised rows. */
  double linear(Rows rows) {
    return accuracy(KernelMachine.LINEAR_PAIRS, COST, standardised(rows));
  }

  /** Returns the mean accuracy per class on the test images. */
  double accuracy(KernelMachine machine, double cost, List<Products> features) {
    List<float[]> scores =
        machine
            .train(
                job,
                engine,
                features.stream().map(feature -> feature.rows(0, training)).toList(),
                Arrays.copyOf(labels, training),
                classes,
                cost)
            .scores(
                features.stream().map(feature -> feature.rows(training, images.length)).toList())
            .toList();
    Scorer scorer = new Scorer(classes);
    for (int image = 0; image < scores.size(); image++) {
      scorer.add(labels[training + image], Scorer.best(scores.get(image)));
    }
    return scorer.meanPerClass();
  }

  /** Returns a table's row. Classes have equally many test images, so both measures agree. */
  static Findings.Row row(String name, List<Double> trials, @Nullable Double published) {
    return Findings.Row.ofAccuracy(name, trials, Scorer.mean(trials), published);
  }

  private List<Products> products(Rows rows, Standardiser standardiser) {
    return Products.of(job, engine, rows, training, standardiser, rows.partLengths());
  }
}
