package dev.ventral.internal.fit;

import dev.ventral.dataset.Dataset;
import dev.ventral.internal.graph.InputType;
import dev.ventral.internal.layer.RowPool;
import dev.ventral.internal.run.Feed;
import dev.ventral.internal.run.ImageIdentity;
import dev.ventral.internal.run.LayerOutputs;
import dev.ventral.internal.run.Result;
import dev.ventral.internal.run.Runner;
import dev.ventral.internal.run.SpilledOutputs;
import dev.ventral.internal.sparse.Draw;
import dev.ventral.job.Job;
import dev.ventral.layer.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Readable images in order, with their labels, and some layers' outputs spilled to disk.
 *
 * <p>Reading a data set into one decodes each image once, and settles which are left out before any
 * learning. Selections share their parent's file, and closing any of them closes it.
 */
public final class Corpus implements AutoCloseable {

  private final SpilledOutputs spilled;
  private List<SpilledOutputs.Entry> entries = new ArrayList<>();
  private List<Dataset.Entry> images = new ArrayList<>();
  private List<ImageIdentity> identities = new ArrayList<>();

  /** Gives the rows of some layers. */
  private Function<List<String>, Rows> rows = this::spilledRows;

  private Corpus(SpilledOutputs spilled) {
    this.spilled = spilled;
  }

  /** Returns an empty corpus that will hold the input layers which the targets need. */
  public static Corpus forInputs(Runner runner, List<String> targets) {
    return new Corpus(new SpilledOutputs(runner.network().graph().roots(targets), runner.job()));
  }

  /** Decodes and appends images, leaving out the unreadable. Returns how many it took. */
  public int read(Runner runner, List<Dataset.Entry> more) {
    int before = size();
    Feed feed = Feed.identified(runner.network().graph(), more.stream().map(Dataset.Entry::image));
    fill(runner.compute("reading images", feed, spilled.layers()), more, Result::identity);
    return size() - before;
  }

  /** Decodes a random sample of images, and only those. */
  public void readSample(Runner runner, List<Dataset.Entry> all) {
    int[] order = sampleOrder(all.size(), runner.job());
    int wanted = InputType.sampleSize(runner.network().graph());
    for (int next = 0; size() < wanted && next < order.length; ) {
      int end = Math.min(order.length, next + wanted - size());
      read(runner, Arrays.stream(order, next, end).mapToObj(all::get).toList());
      next = end;
    }
  }

  /** Returns the order in which a job samples some images. */
  public static int[] sampleOrder(int images, Job job) {
    return Draw.distinct(images, images, job.random("sample", 0));
  }

  /** Returns the sample that {@link #readSample} would take from these images. */
  public Corpus sample(Runner runner) {
    int wanted = InputType.sampleSize(runner.network().graph());
    return select(Draw.distinct(wanted, size(), runner.job().random("sample", 0)));
  }

  /** Computes later layers of the same images, into a corpus of their own. */
  public Corpus advance(Runner runner, String stage, List<String> layers) {
    Corpus later = new Corpus(new SpilledOutputs(layers, runner.job()));
    try {
      later.fill(
          runner.compute(stage, feed(), layers),
          images,
          result -> identities.get((int) result.index()));
      return later;
    } catch (RuntimeException e) {
      later.close();
      throw e;
    }
  }

  /** Returns some of the images, in the order given. */
  public Corpus select(int[] indices) {
    Corpus selection = new Corpus(spilled);
    for (int index : indices) {
      selection.entries.add(entries.get(index));
      selection.images.add(images.get(index));
      selection.identities.add(identities.get(index));
    }
    return selection;
  }

  /** Returns selections to train on, which share one Gram matrix where that saves work. */
  public List<Corpus> trainingSets(List<int[]> sets) {
    Map<List<String>, RowPool> pools = new HashMap<>();
    List<Corpus> selections = new ArrayList<>();
    for (int[] set : sets) {
      Corpus selection = select(set);
      if (RowPool.pays(size(), sets)) {
        selection.rows =
            layers -> pools.computeIfAbsent(layers, any -> new RowPool(rows(layers))).select(set);
      }
      selections.add(selection);
    }
    return selections;
  }

  /** Returns the number of images. */
  public int size() {
    return entries.size();
  }

  /** Returns the images. */
  public List<Dataset.Entry> images() {
    return Collections.unmodifiableList(images);
  }

  /** Returns what each image is, whatever its name. */
  public List<ImageIdentity> identities() {
    return Collections.unmodifiableList(identities);
  }

  /** Drops every image that is a copy of an earlier one, and returns how many there were. */
  int dropCopies() {
    Set<Long> seen = new HashSet<>();
    Corpus distinct =
        select(
            IntStream.range(0, size()).filter(i -> seen.add(identities.get(i).pixels())).toArray());
    int dropped = size() - distinct.size();
    entries = distinct.entries;
    images = distinct.images;
    identities = distinct.identities;
    return dropped;
  }

  /** Returns the label of each image, all of which must have one. */
  public List<String> labels() {
    return images.stream().map(image -> Objects.requireNonNull(image.label())).toList();
  }

  /** Returns the different labels, sorted. */
  public List<String> classes() {
    return labels().stream().distinct().sorted().toList();
  }

  /** Returns the number of images in each class. */
  public Map<String, Integer> classSizes() {
    return labels().stream().collect(Collectors.toMap(label -> label, label -> 1, Integer::sum));
  }

  /** Returns each image's place among the {@link #classes}. */
  public int[] classIndices() {
    List<String> classes = classes();
    return labels().stream().mapToInt(label -> Collections.binarySearch(classes, label)).toArray();
  }

  /** Returns a feed of the images. */
  public Feed feed() {
    return spilled.feed(entries);
  }

  /** Returns layers that this corpus holds, as one row an image. */
  public Rows rows(List<String> layers) {
    return rows.apply(layers);
  }

  private Rows spilledRows(List<String> layers) {
    return spilled.rows(entries, layers);
  }

  boolean holds(List<String> layers) {
    return spilled.layers().containsAll(layers);
  }

  List<String> digests() {
    return entries.stream().map(SpilledOutputs.Entry::digest).toList();
  }

  @Override
  public void close() {
    spilled.close();
  }

  private void fill(
      Stream<Result<LayerOutputs>> results,
      List<Dataset.Entry> fed,
      Function<Result<?>, ImageIdentity> identity) {
    try (results) {
      results.forEachOrdered(
          result -> {
            entries.add(spilled.add(result));
            images.add(fed.get((int) result.index()));
            identities.add(identity.apply(result));
          });
    }
  }
}
