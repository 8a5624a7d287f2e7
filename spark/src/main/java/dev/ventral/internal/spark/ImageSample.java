package dev.ventral.internal.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.xxhash64;

import dev.ventral.dataset.Dataset;
import dev.ventral.job.Job;
import dev.ventral.job.Skipped;
import dev.ventral.model.Cluster;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * The images to learn from, in random order, dealt to the executors in shards of neighbours.
 *
 * <p>Which they are, and their order, follow from the paths and the seed and not from how the
 * DataFrame is partitioned. If all images are taken, the order is that of a local run.
 */
public final class ImageSample {
  private final SparkSession spark;
  private final JavaRDD<Picture[]> shards;
  private final List<Verdict> readable;
  private final int[] readableBefore;

  /** Why an image cannot be used, or an empty text. It stays on the driver. */
  private record Verdict(int rank, String path, String reason) {}

  /** One image file. A class, because Kryo cannot read a record. */
  static final class Picture implements Serializable {
    private static final long serialVersionUID = 1;

    final int rank;
    final String path;
    final byte @Nullable [] content;

    Picture(int rank, String path, byte @Nullable [] content) {
      this.rank = rank;
      this.path = path;
      this.content = content;
    }

    RowImage image() {
      return new RowImage(path, content);
    }
  }

  /** Takes something from the readable images of one shard. */
  interface ShardFunction<T> extends Serializable {
    /** The images are numbers {@code first} onwards of the {@code total} readable ones. */
    Iterator<T> apply(List<Dataset.Entry> images, int first, int total) throws IOException;
  }

  private ImageSample(
      SparkSession spark, JavaRDD<Picture[]> shards, int size, List<Verdict> verdicts) {
    this.spark = spark;
    this.shards = shards;
    this.readable = verdicts.stream().filter(verdict -> verdict.reason.isEmpty()).toList();
    this.readableBefore = countReadable(verdicts, size);
  }

  /**
   * Chooses at most {@code size} images by their paths, decodes each once, and logs the unreadable.
   */
  public static ImageSample draw(
      org.apache.spark.sql.Dataset<?> images, String column, int size, long seed) {
    List<String> paths =
        images
            .select(Columns.PATH)
            .where(col(Columns.PATH).isNotNull())
            .orderBy(xxhash64(col(Columns.PATH), lit(seed)), col(Columns.PATH))
            .limit(size)
            .as(Encoders.STRING())
            .collectAsList()
            .stream()
            .distinct()
            .sorted()
            .toList();
    int[] order = Cluster.sampleOrder(paths.size(), Job.defaults().withSeed(seed));
    Map<String, Integer> ranks = new HashMap<>();
    Arrays.stream(order).forEach(index -> ranks.put(paths.get(index), ranks.size()));
    SparkSession spark = images.sparkSession();
    JavaRDD<Picture[]> shards =
        deal(
            images.select(col(Columns.PATH), col("`" + column.replace("`", "``") + "`")).javaRDD(),
            ranks,
            Math.max(1, Math.min(paths.size(), spark.sparkContext().defaultParallelism())));
    return new ImageSample(spark, shards, paths.size(), decode(shards));
  }

  /** Leaves out, and logs, each readable image whose reason is not empty. */
  ImageSample without(List<String> reasons) {
    Iterator<String> reason = reasons.iterator();
    List<Verdict> verdicts = new ArrayList<>();
    readable.forEach(image -> verdicts.add(new Verdict(image.rank, image.path, reason.next())));
    return new ImageSample(spark, shards, readableBefore.length - 1, verdicts);
  }

  SparkSession spark() {
    return spark;
  }

  /** Returns the number of readable images. */
  int size() {
    return readableBefore[readableBefore.length - 1];
  }

  /** Returns what a function gives for each shard that has a readable image, in order. */
  <T> JavaRDD<T> map(ShardFunction<T> function) {
    int[] before = readableBefore;
    int total = size();
    return shards.flatMap(
        shard -> {
          List<Dataset.Entry> images =
              entries(
                  Stream.of(shard)
                      .filter(picture -> before[picture.rank + 1] > before[picture.rank]));
          return images.isEmpty()
              ? Collections.emptyIterator()
              : function.apply(images, before[shard[0].rank], total);
        });
  }

  /** Brings the files to the driver, in the order of their paths. */
  List<Dataset.Entry> collect() {
    return entries(
        shards.collect().stream()
            .flatMap(Stream::of)
            .sorted(Comparator.comparing(picture -> picture.path)));
  }

  private static List<Dataset.Entry> entries(Stream<Picture> pictures) {
    return pictures.map(picture -> new Dataset.Entry(picture.image(), null)).toList();
  }

  /**
   * Shard i is partition i. The shuffle's files keep the sample, so the input is read only once.
   */
  private static JavaRDD<Picture[]> deal(JavaRDD<Row> rows, Map<String, Integer> ranks, int count) {
    JavaPairRDD<Integer, Picture> chosen =
        rows.filter(row -> ranks.containsKey(row.getString(0)))
            .mapToPair(
                row -> {
                  int rank = Objects.requireNonNull(ranks.get(row.getString(0)));
                  return new Tuple2<>(
                      (int) ((long) rank * count / ranks.size()),
                      new Picture(rank, row.getString(0), (byte[]) row.get(1)));
                });
    return chosen
        .groupByKey(count)
        .values()
        .map(
            pictures -> {
              Map<Integer, Picture> byRank = new TreeMap<>();
              pictures.forEach(picture -> byRank.put(picture.rank, picture));
              return byRank.values().toArray(Picture[]::new);
            });
  }

  private static List<Verdict> decode(JavaRDD<Picture[]> shards) {
    return shards
        .flatMap(shard -> List.of(shard).iterator())
        .map(
            picture ->
                new scala.Tuple3<>(
                    picture.rank,
                    picture.path,
                    Objects.requireNonNullElse(picture.image().check(), "")))
        .collect()
        .stream()
        .map(found -> new Verdict(found._1(), found._2(), found._3()))
        .toList();
  }

  /** Returns, for each rank and one more, how many readable images come before it. */
  private static int[] countReadable(List<Verdict> verdicts, int size) {
    int[] before = new int[size + 1];
    for (Verdict verdict : verdicts) {
      if (verdict.reason.isEmpty()) {
        before[verdict.rank + 1] = 1;
      } else {
        Job.defaults().skip(new Skipped(verdict.path, verdict.reason));
      }
    }
    Arrays.parallelPrefix(before, Integer::sum);
    if (before[size] == 0) {
      throw new IllegalArgumentException(
          "there is no readable image to learn from"
              + (verdicts.isEmpty()
                  ? ": the DataFrame is empty; to read subfolders, set the option recursiveFileLookup"
                  : "; for example %s: %s"
                      .formatted(verdicts.get(0).path, verdicts.get(0).reason)));
    }
    return before;
  }
}
