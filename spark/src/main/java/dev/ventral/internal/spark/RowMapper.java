package dev.ventral.internal.spark;

import dev.ventral.model.Features;
import dev.ventral.model.Prediction;
import dev.ventral.model.Predictor;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.jspecify.annotations.Nullable;

/**
 * Streams a partition through the executor's predictor, giving one longer row for each row.
 *
 * @param content the place of the column of images
 */
public record RowMapper(Deployment deployment, Columns columns, int content)
    implements MapPartitionsFunction<Row, Row> {

  /** What was computed for the row with this number in its partition. */
  private record Answer(long index, @Nullable Features features, @Nullable Prediction prediction) {}

  /** A row that the predictor has taken. */
  private record Taken(Row row, RowImage image) {}

  @Override
  public Iterator<Row> call(Iterator<Row> rows) {
    return rows.hasNext() ? new Pass(deployment.lease(), rows) : rows;
  }

  /**
   * Merges the predictor's results, which leave out unreadable images, with the rows that it took.
   */
  private final class Pass implements Iterator<Row> {
    private final Deque<Taken> taken = new ArrayDeque<>();
    private final Iterator<Answer> results;
    private long nextIndex;
    private @Nullable Answer ahead;

    Pass(Predictor predictor, Iterator<Row> rows) {
      Stream<Answer> stream = answers(predictor, Iterators.stream(rows).map(this::take));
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
      Answer answer = null;
      if (ahead != null && ahead.index() == nextIndex) {
        answer = ahead;
        ahead = null;
      }
      nextIndex++;
      return extended(taken.remove(), answer);
    }

    private RowImage take(Row row) {
      int path = Columns.indexOf(row.schema(), Columns.PATH);
      RowImage image =
          new RowImage(
              path < 0 ? "a row" : String.valueOf(row.get(path)), (byte[]) row.get(content));
      taken.add(new Taken(row, image));
      return image;
    }

    private Row extended(Taken input, @Nullable Answer answer) {
      List<@Nullable Object> cells = new ArrayList<>();
      for (int i = 0; i < input.row().size(); i++) {
        cells.add(input.row().get(i));
      }
      Optional<Answer> found = Optional.ofNullable(answer);
      if (!columns.features().isEmpty()) {
        cells.add(found.map(Answer::features).map(row -> vector(row.values().data())).orElse(null));
      }
      if (!columns.prediction().isEmpty()) {
        cells.add(found.map(Answer::prediction).map(RowMapper::struct).orElse(null));
      }
      cells.add(answer == null ? input.image().failure() : null);
      return RowFactory.create(cells.toArray());
    }
  }

  private Stream<Answer> answers(Predictor predictor, Stream<RowImage> images) {
    if (columns.prediction().isEmpty()) {
      return predictor.features(images).map(row -> new Answer(row.index(), row, null));
    }
    if (columns.features().isEmpty()) {
      return predictor.predict(images).map(best -> new Answer(best.index(), null, best));
    }
    return predictor
        .predictWithFeatures(images)
        .map(both -> new Answer(both.features().index(), both.features(), both.prediction()));
  }

  private static Row struct(Prediction prediction) {
    OptionalDouble confidence = prediction.confidence();
    return RowFactory.create(
        prediction.label(),
        prediction.score(),
        confidence.isPresent() ? confidence.getAsDouble() : null);
  }

  private static Vector vector(float[] features) {
    double[] values = new double[features.length];
    Arrays.setAll(values, i -> features[i]);
    return Vectors.dense(values).compressed();
  }
}
