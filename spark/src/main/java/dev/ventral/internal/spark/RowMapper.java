package dev.ventral.internal.spark;

import dev.ventral.internal.graph.Graph;
import dev.ventral.internal.run.Feed;
import dev.ventral.internal.run.LayerOutputs;
import dev.ventral.internal.run.Result;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.jspecify.annotations.Nullable;

/**
 * Streams a partition through the executor's runner, giving one longer row for each row.
 *
 * @param content the place of the column of images
 */
public record RowMapper(Deployment deployment, Columns columns, int content)
    implements MapPartitionsFunction<Row, Row> {

  /** A row that the runner has taken. */
  private record Taken(Row row, RowImage image) {}

  @Override
  public Iterator<Row> call(Iterator<Row> rows) {
    return rows.hasNext() ? new Pass(deployment.lease(), rows) : rows;
  }

  /** Merges the runner's results, which leave out unreadable images, with the rows that it took. */
  private final class Pass implements Iterator<Row> {
    private final Deque<Taken> taken = new ArrayDeque<>();
    private final List<String> labels;
    private final Graph graph;
    private final Iterator<Result<LayerOutputs>> results;
    private long nextIndex;
    private @Nullable Result<LayerOutputs> ahead;

    Pass(OpenRunners.Opened opened, Iterator<Row> rows) {
      this.labels = opened.labels;
      this.graph = opened.runner.network().graph();
      List<String> targets = new ArrayList<>();
      if (!columns.features().isEmpty()) {
        targets.add(graph.featureLayer());
      }
      if (!columns.prediction().isEmpty()) {
        targets.add(classifier());
      }
      Stream<RowImage> images =
          StreamSupport.stream(
                  java.util.Spliterators.spliteratorUnknownSize(
                      rows, java.util.Spliterator.ORDERED),
                  false)
              .map(this::take);
      Stream<Result<LayerOutputs>> stream =
          opened.runner.compute("transforming", Feed.of(graph, images), targets);
      Deployment.atEndOfTask(stream::close);
      this.results = stream.iterator();
    }

    @Override
    public boolean hasNext() {
      if (ahead == null && results.hasNext()) {
        ahead = results.next();
      }
      return !taken.isEmpty();
    }

    @Override
    public Row next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      LayerOutputs values = null;
      if (ahead != null && ahead.index() == nextIndex) {
        values = ahead.value();
        ahead = null;
      }
      nextIndex++;
      return extended(taken.remove(), values);
    }

    private RowImage take(Row row) {
      int path = Columns.indexOf(row.schema(), Columns.PATH);
      RowImage image =
          new RowImage(
              path < 0 ? "a row" : String.valueOf(row.get(path)), (byte[]) row.get(content));
      taken.add(new Taken(row, image));
      return image;
    }

    private Row extended(Taken input, @Nullable LayerOutputs values) {
      List<@Nullable Object> cells = new ArrayList<>();
      for (int i = 0; i < input.row().size(); i++) {
        cells.add(input.row().get(i));
      }
      if (!columns.features().isEmpty()) {
        cells.add(values == null ? null : vector(values.row(graph.featureLayer()).data()));
      }
      if (!columns.prediction().isEmpty()) {
        cells.add(values == null ? null : best(values.row(classifier()).data()));
      }
      cells.add(values == null ? input.image().failure() : null);
      return RowFactory.create(cells.toArray());
    }

    private String classifier() {
      return graph.classifier().orElseThrow().name();
    }

    private Row best(float[] scores) {
      int best = 0;
      for (int i = 1; i < scores.length; i++) {
        best = scores[i] > scores[best] ? i : best;
      }
      return RowFactory.create(labels.get(best), (double) scores[best]);
    }
  }

  private static Vector vector(float[] features) {
    double[] values = new double[features.length];
    Arrays.setAll(values, i -> features[i]);
    return Vectors.dense(values).compressed();
  }
}
