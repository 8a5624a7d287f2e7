package dev.ventral.internal.spark;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import dev.ventral.layer.Shards;
import java.io.Serializable;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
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
 * The rows that one layer learns from, cached on the executors that made them.
 *
 * <p>Only summaries, and the few rows that are asked for, reach the driver. Spark makes a lost
 * executor's rows again, and sums are taken in a fixed order, so a failure changes no bit.
 */
final class ExecutorShards implements Shards {
  /** A summary can be tens of megabytes, so few are held in one place. */
  private static final int SUMMED_AT_ONCE = 4;

  private final Deployment deployment;
  private final String layer;
  private final JavaRDD<Packed> pieces;
  private final int[] firstRows;
  private int length;
  private double energy;

  private interface OnShard<T> extends Serializable {
    T apply(int index, Iterator<Packed> pieces);
  }

  ExecutorShards(ImageSample sample, Deployment deployment, String layer) {
    this.deployment = deployment;
    this.layer = layer;
    this.pieces =
        sample
            .<Packed>map(
                (images, first, total) -> {
                  Stream<HostArray> rows =
                      deployment.lease().shard(layer).rows(images, first, total);
                  Deployment.atEndOfTask(rows::close);
                  return rows.map(Packed::new).iterator();
                })
            .persist(StorageLevel.MEMORY_AND_DISK());
    this.firstRows = new int[pieces.getNumPartitions() + 1];
    for (var shard : onEachShard(ExecutorShards::measure).collect()) {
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
    if (indices.length > 0) {
      int[] starts = firstRows;
      Map<Integer, float[]> found = new HashMap<>();
      onEachShard((index, own) -> pick(own, starts[index], indices))
          .collect()
          .forEach(found::putAll);
      FloatBuffer into = FloatBuffer.wrap(rows.data());
      Arrays.stream(indices).forEach(index -> into.put(found.get(index)));
    }
    return rows;
  }

  @Override
  public Summary summarize(List<Array> state) {
    Broadcast<Packed[]> shared =
        JavaSparkContext.fromSparkContext(pieces.context()).broadcast(Packed.of(state));
    // Closures must not capture this object.
    Deployment model = deployment;
    String name = layer;
    try {
      JavaPairRDD<Integer, Packed[]> sums =
          JavaPairRDD.fromJavaRDD(
              onEachShard(
                  (index, own) -> {
                    Iterator<HostArray> rows = Iterators.stream(own).map(Packed::unpack).iterator();
                    Summary summary =
                        model.lease().shard(name).summarize(rows, Packed.arrays(shared.value()));
                    return new Tuple2<>(index, Packed.of(summary));
                  }));
      for (int count = pieces.getNumPartitions(); count > SUMMED_AT_ONCE; ) {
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
    pieces.unpersist(false);
    deployment.file().destroy();
  }

  /** Returns one result for each shard that has any rows. */
  private <T> JavaRDD<T> onEachShard(OnShard<T> function) {
    return pieces.mapPartitionsWithIndex(
        (index, own) ->
            own.hasNext()
                ? List.of(function.apply(index, own)).iterator()
                : Collections.<T>emptyIterator(),
        false);
  }

  /** Returns a shard's number, its count of rows, their length and their energy. */
  private static Tuple4<Integer, Integer, Integer, Double> measure(
      int index, Iterator<Packed> pieces) {
    int count = 0;
    int length = 0;
    double energy = 0;
    while (pieces.hasNext()) {
      Packed piece = pieces.next();
      count += piece.shape().rows();
      length = piece.shape().columns();
      energy = piece.addSquares(energy);
    }
    return new Tuple4<>(index, count, length, energy);
  }

  /** Returns, by number, the wanted rows among those that start at {@code first}. */
  private static Map<Integer, float[]> pick(Iterator<Packed> pieces, int first, int[] wanted) {
    TreeSet<Integer> sorted = new TreeSet<>(Arrays.stream(wanted).boxed().toList());
    Map<Integer, float[]> found = new HashMap<>();
    for (int start = first; pieces.hasNext(); ) {
      Packed piece = pieces.next();
      for (int row : sorted.subSet(start, start + piece.shape().rows())) {
        found.put(row, piece.row(row - start));
      }
      start += piece.shape().rows();
    }
    return found;
  }

  private static Summary inOrder(Iterable<Tuple2<Integer, Packed[]>> parts) {
    return StreamSupport.stream(parts.spliterator(), false)
        .sorted(Comparator.comparing(Tuple2::_1))
        .map(part -> Packed.summary(part._2()))
        .reduce(Summary::followedBy)
        .orElseThrow();
  }
}
