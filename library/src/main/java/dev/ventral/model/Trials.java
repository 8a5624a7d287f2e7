package dev.ventral.model;

import dev.ventral.dataset.Dataset;
import dev.ventral.internal.fit.Classes;
import dev.ventral.internal.fit.Corpus;
import dev.ventral.internal.fit.Fitter;
import dev.ventral.internal.fit.ImageSet;
import dev.ventral.internal.fit.PixelRanges;
import dev.ventral.internal.fit.Provenance;
import dev.ventral.internal.fit.Splits;
import dev.ventral.internal.run.Feed;
import dev.ventral.internal.run.ImageIdentity;
import dev.ventral.internal.run.LayerOutputs;
import dev.ventral.internal.run.Result;
import dev.ventral.internal.run.Runner;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Scores a classifier on images that it has not learned from. */
final class Trials implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger("dev.ventral");

  private final Runner runner;
  private final String classifier;
  private final Fitter fitter;
  private final Corpus pool;

  /** The images that the features, though not the head, have learned from. */
  private ImageSet seen;

  /** Takes over a runner whose graph ends in a classifier. */
  Trials(Runner runner, ImageSet keptFeatureImages) {
    this.runner = runner;
    this.classifier = runner.network().graph().classifier().orElseThrow().name();
    this.fitter = new Fitter(runner, classifier);
    this.pool = fitter.newCorpus();
    this.seen = keptFeatureImages;
  }

  /** Scores a trained model on whichever images did not train its classifier. */
  static Evaluation ofModel(Runner runner, Model model, String classifier, Dataset test) {
    List<Dataset.Entry> images = Classes.labelled(test, runner.job());
    if (Collections.disjoint(test.classes(), model.labels())) {
      throw new IllegalArgumentException(
          "none of the images has one of the model's labels, such as '%s'; put each class in a subfolder of that name, or give a list with labels"
              .formatted(model.labels().get(0)));
    }
    Provenance origin = model.origin();
    if (origin.classifierImages().isEmpty()) {
      LOG.log(
          System.Logger.Level.WARNING,
          "this model was saved without digests of its training images, so any of them among these are scored too; train it again to have them left out");
    }
    List<Dataset.Entry> read = new ArrayList<>();
    List<Evaluation.Outcome> outcomes = new ArrayList<>();
    List<ImageIdentity> scored = new ArrayList<>();
    Feed feed =
        Feed.identified(runner.network().graph(), images.stream().map(Dataset.Entry::image));
    try (Stream<Result<LayerOutputs>> results =
        runner.compute("predicting", feed, List.of(classifier))) {
      results.forEachOrdered(
          result -> {
            Dataset.Entry image = images.get((int) result.index());
            read.add(image);
            if (!origin.classifierImages().contains(result.identity())) {
              scored.add(result.identity());
              outcomes.add(
                  Evaluation.Outcome.of(
                      0, image, Prediction.of(result, classifier, model.labels())));
            }
          });
    }
    Classes.checkAllRead(images, read, runner);
    if (outcomes.isEmpty()) {
      throw new IllegalArgumentException(
          "all %d images trained this model, so its accuracy on them says nothing; give other images, or leave out the model to cross-validate its recipe"
              .formatted(read.size()));
    }
    return new Evaluation(runner.network().engines().get(0).name(), outcomes)
        .withTraining(origin.classSizes())
        .withSeen(
            read.size() - outcomes.size(),
            (int) scored.stream().filter(origin.featureImages()::contains).count());
  }

  Evaluation onRandomSplits(List<Dataset.Entry> images, int classes, Protocol protocol) {
    fitter.checkImages((int) Math.min(images.size(), (long) protocol.train() * classes));
    Splits splits =
        new Splits(runner, images, pool, protocol.train(), protocol.test(), protocol.trials());
    return run(
        splits.anchored(), IntStream.range(0, protocol.trials()).mapToObj(splits::trial).toList());
  }

  Evaluation onLists(List<Dataset.Entry> training, List<Dataset.Entry> test) {
    fitter.checkImages(training.size());
    PixelRanges.learn(runner, training);
    int[] trained = IntStream.range(0, read(training)).toArray();
    if (read(test) == 0) {
      throw new IllegalArgumentException("there is no readable, labelled image to test on");
    }
    int[] tested = IntStream.range(trained.length, pool.size()).toArray();
    checkApart(pool.select(trained), pool.select(tested));
    return run(trained, List.of(new Splits.Split(trained, tested)));
  }

  /**
   * Uses the folds unless they are optional and the classifier can leave out one image at a time.
   */
  Evaluation onFolds(List<Dataset.Entry> images, int folds, boolean optional) {
    fitter.checkImages(images.size() - (images.size() + folds - 1) / folds);
    PixelRanges.learn(runner, images);
    int[] all = IntStream.range(0, read(images)).toArray();
    List<Splits.Split> splits = Splits.folds(pool, folds, runner.job());
    if (splits.stream().anyMatch(split -> pool.select(split.training()).classes().size() < 2)) {
      throw new IllegalArgumentException(
          "there are too few distinct images to cross-validate; at least two classes need two each");
    }
    try (Corpus features = extract(all)) {
      Optional<List<Evaluation.Outcome>> leftOut =
          optional ? leaveOneOut(features) : Optional.empty();
      long distinct = pool.identities().stream().map(ImageIdentity::pixels).distinct().count();
      return evaluation(leftOut.orElseGet(() -> score(features, splits, fold -> 0)), splits)
          .withFolds(leftOut.isPresent() ? (int) distinct : splits.size())
          .withTraining(pool.classSizes());
    }
  }

  @Override
  public void close() {
    try (runner) {
      pool.close();
    }
  }

  private int read(List<Dataset.Entry> images) {
    int before = pool.size();
    int count = pool.read(runner, images);
    Classes.checkAllRead(images, pool.images().subList(before, pool.size()), runner);
    return count;
  }

  /** Learns the features once, and the classifier afresh for each split. */
  private Evaluation run(int[] forFeatures, List<Splits.Split> splits) {
    try (Corpus features = extract(forFeatures)) {
      return evaluation(score(features, splits, IntUnaryOperator.identity()), splits);
    }
  }

  private Corpus extract(int[] forFeatures) {
    try (pool) {
      fitter.fitBody(pool.select(forFeatures));
      seen = seen.union(fitter.featureImages());
      return fitter.extract(pool);
    }
  }

  private Optional<List<Evaluation.Outcome>> leaveOneOut(Corpus features) {
    List<String> classes = features.classes();
    List<Dataset.Entry> images = features.images();
    return fitter
        .leaveOneOut(features)
        .map(
            outputs ->
                IntStream.range(0, images.size())
                    .mapToObj(
                        i ->
                            Evaluation.Outcome.of(
                                0,
                                images.get(i),
                                Prediction.of(
                                    i, images.get(i).image().name(), outputs.get(i), classes)))
                    .toList());
  }

  private List<Evaluation.Outcome> score(
      Corpus features, List<Splits.Split> splits, IntUnaryOperator trialOfSplit) {
    List<Evaluation.Outcome> outcomes = new ArrayList<>();
    List<Corpus> trainingSets =
        features.trainingSets(splits.stream().map(Splits.Split::training).toList());
    for (int index = 0; index < splits.size(); index++) {
      int trial = trialOfSplit.applyAsInt(index);
      Corpus test = features.select(splits.get(index).test());
      fitter.fitHead(trainingSets.get(index));
      List<String> classes = trainingSets.get(index).classes();
      try (Stream<Result<LayerOutputs>> results =
          runner.compute("testing", test.feed(), List.of(classifier))) {
        results.forEachOrdered(
            result ->
                outcomes.add(
                    Evaluation.Outcome.of(
                        trial,
                        test.images().get((int) result.index()),
                        Prediction.of(result, classifier, classes))));
      }
    }
    return outcomes;
  }

  private Evaluation evaluation(List<Evaluation.Outcome> outcomes, List<Splits.Split> splits) {
    long seenUnlabelled =
        splits.stream()
            .flatMapToInt(split -> Arrays.stream(split.test()))
            .distinct()
            .filter(image -> seen.contains(pool.identities().get(image)))
            .count();
    return new Evaluation(runner.network().engines().get(0).name(), outcomes)
        .withTraining(pool.select(splits.get(0).training()).classSizes())
        .withSeen(0, (int) seenUnlabelled);
  }

  private static void checkApart(Corpus training, Corpus test) {
    Map<Long, String> trained = new HashMap<>();
    for (int i = 0; i < training.size(); i++) {
      trained.putIfAbsent(
          training.identities().get(i).pixels(), training.images().get(i).image().name());
    }
    int[] shared =
        IntStream.range(0, test.size())
            .filter(i -> trained.containsKey(test.identities().get(i).pixels()))
            .toArray();
    if (shared.length > 0) {
      String name = test.images().get(shared[0]).image().name();
      String twin = trained.get(test.identities().get(shared[0]).pixels());
      throw new IllegalArgumentException(
          "%s is both a training and a test image%s%s; take it out of one list"
              .formatted(
                  name,
                  name.equals(twin) ? "" : ", being the same picture as " + twin,
                  shared.length == 1 ? "" : " (%d test images are)".formatted(shared.length)));
    }
  }
}
