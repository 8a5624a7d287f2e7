package dev.ventral.internal.spark;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import dev.ventral.internal.fit.Corpus;
import dev.ventral.internal.fit.LayerTraining;
import dev.ventral.internal.graph.Node;
import dev.ventral.internal.hmp.OmpLayer;
import dev.ventral.internal.run.Runner;
import dev.ventral.internal.sparse.DictionaryLearner;
import dev.ventral.internal.sparse.Objective;
import dev.ventral.internal.sparse.Samples;
import dev.ventral.internal.sparse.Shards;
import dev.ventral.internal.sparse.Statistics;
import dev.ventral.job.Job;
import dev.ventral.sparse.Ksvd;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.storage.StorageLevel;
import scala.Tuple2;
import scala.Tuple4;

/**
 * The windows that one {@code omp} layer learns from, cached on the executors that cut them.
 *
 * <p>Only statistics, and the few rows that become atoms, reach the driver. Spark cuts a lost
 * executor's windows again, and sums are taken in a fixed order, so a failure changes no bit.
 */
final class ShardedWindows implements Shards, AutoCloseable {
  /** Statistics can be tens of megabytes each, so few are held in one place. */
  private static final int SUMMED_AT_ONCE = 4;

  private final Deployment deployment;
  private final String layer;
  private final JavaRDD<Packed> chunks;
  private final int[] firstRows;
  private int length;
  private double energy;

  ShardedWindows(ImageSample sample, Deployment deployment, String layer) {
    this.deployment = deployment;
    this.layer = layer;
    this.chunks =
        sample
            .<Packed>map(
                (images, first, total) ->
                    cut(deployment.lease().runner, layer, images, first, total))
            .persist(StorageLevel.MEMORY_AND_DISK());
    this.firstRows = new int[chunks.getNumPartitions() + 1];
    for (var shard :
        onEachShard(
                (index, rows) -> new Tuple4<>(index, rows.count(), rows.length(), rows.energy()))
            .collect()) {
      firstRows[shard._1() + 1] = shard._2();
      length = shard._3();
      energy += shard._4();
    }
    Arrays.parallelPrefix(firstRows, Math::addExact);
  }

  @Override
  public int count() {
    return firstRows[firstRows.length - 1];
  }

  @Override
  public int length() {
    return length;
  }

  @Override
  public double energy() {
    return energy;
  }

  @Override
  public Array rows(int[] indices) {
    Array rows = Array.zeros(Shape.of(indices.length, length));
    if (indices.length == 0) {
      return rows;
    }
    int[] starts = firstRows;
    JavaRDD<Tuple2<int[], float[]>> found =
        onEachShard(
            (index, samples) -> {
              int[] places =
                  IntStream.range(0, indices.length)
                      .filter(
                          place ->
                              indices[place] >= starts[index] && indices[place] < starts[index + 1])
                      .toArray();
              int[] local =
                  Arrays.stream(places).map(place -> indices[place] - starts[index]).toArray();
              return new Tuple2<>(places, samples.rows(local).data());
            });
    for (var shard : found.collect()) {
      for (int i = 0; i < shard._1().length; i++) {
        System.arraycopy(shard._2(), i * length, rows.data(), shard._1()[i] * length, length);
      }
    }
    return rows;
  }

  @Override
  public Statistics statistics(Array atoms) {
    Broadcast<Packed> shared =
        JavaSparkContext.fromSparkContext(chunks.context()).broadcast(new Packed(atoms));
    // Closures must not capture this object.
    Deployment model = deployment;
    String name = layer;
    try {
      JavaPairRDD<Integer, Packed[]> sums =
          JavaPairRDD.fromJavaRDD(
              onEachShard(
                  (index, samples) ->
                      new Tuple2<>(
                          index,
                          Packed.of(code(model.lease().runner, name, samples, shared.value())))));
      for (int count = chunks.getNumPartitions(); count > SUMMED_AT_ONCE; ) {
        count = (count + SUMMED_AT_ONCE - 1) / SUMMED_AT_ONCE;
        sums =
            sums.mapToPair(sum -> new Tuple2<>(sum._1() / SUMMED_AT_ONCE, sum))
                .groupByKey(count)
                .mapValues(group -> Packed.of(inOrder(group)));
      }
      return inOrder(sums.collect());
    } finally {
      shared.destroy();
    }
  }

  @Override
  public void close() {
    chunks.unpersist(false);
  }

  private interface OnShard<T> extends java.io.Serializable {
    T apply(int index, Samples samples);
  }

  /** Returns one result for each shard that has any rows. */
  private <T> JavaRDD<T> onEachShard(OnShard<T> function) {
    return chunks.mapPartitionsWithIndex(
        (index, cached) -> {
          if (!cached.hasNext()) {
            return Collections.<T>emptyIterator();
          }
          try (Samples samples = gather(cached, Packed::unpack)) {
            return List.of(function.apply(index, samples)).iterator();
          }
        },
        false);
  }

  private static Iterator<Packed> cut(
      Runner runner, String layer, List<Dataset.Entry> images, int first, int total) {
    Node node = runner.network().graph().node(layer);
    try (Corpus corpus = Corpus.forInputs(runner, node.inputs());
        LayerTraining lesson = new LayerTraining(runner, node, read(corpus, runner, images));
        Stream<HostArray> windows =
            ((OmpLayer) node.layer())
                .windows(
                    lesson,
                    (Integer) Objects.requireNonNull(node.settings().asMap().get("samples")),
                    first,
                    total)) {
      Iterator<HostArray> some = windows.filter(rows -> rows.shape().rows() > 0).iterator();
      if (!some.hasNext()) {
        return Collections.emptyIterator();
      }
      Samples samples = gather(some, rows -> rows);
      Deployment.atEndOfTask(samples::close);
      return IntStream.range(0, samples.chunks())
          .mapToObj(chunk -> new Packed(samples.chunk(chunk)))
          .iterator();
    }
  }

  private static Corpus read(Corpus corpus, Runner runner, List<Dataset.Entry> images) {
    if (corpus.read(runner, images) < images.size()) {
      throw new IllegalStateException(
          "an image that one executor could decode, another cannot; give them all the same memory");
    }
    return corpus;
  }

  private static <T> Samples gather(Iterator<T> pieces, Function<T, HostArray> asRows) {
    HostArray first = asRows.apply(pieces.next());
    Samples samples = new Samples(first.shape().columns(), Job.defaults());
    try {
      samples.add(first);
      pieces.forEachRemaining(piece -> samples.add(asRows.apply(piece)));
      return samples;
    } catch (RuntimeException e) {
      samples.close();
      throw e;
    }
  }

  private static Statistics code(Runner runner, String layer, Samples samples, Packed atoms) {
    Objective objective = ((OmpLayer) runner.network().graph().node(layer).layer()).objective();
    try (DictionaryLearner learner =
        new DictionaryLearner(
            runner.network().engines().get(0),
            samples,
            objective,
            Ksvd.Update.PARALLEL,
            runner.job())) {
      return learner.statistics(atoms.unpack().dense());
    }
  }

  private static Statistics inOrder(Iterable<Tuple2<Integer, Packed[]>> parts) {
    return StreamSupport.stream(parts.spliterator(), false)
        .sorted(Comparator.comparing(Tuple2::_1))
        .map(part -> Packed.statistics(part._2()))
        .reduce(Statistics::followedBy)
        .orElseThrow();
  }
}
