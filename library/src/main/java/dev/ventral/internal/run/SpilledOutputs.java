package dev.ventral.internal.run;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.internal.graph.Node;
import dev.ventral.internal.io.ScratchFile;
import dev.ventral.job.Job;
import dev.ventral.layer.Rows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Some layers' outputs for many images, spilled to a temporary file to be read again in any order.
 */
public final class SpilledOutputs implements AutoCloseable {
  private final List<String> layers;
  private final ScratchFile file;

  /** Where one part of one layer's output lies. */
  private record Piece(String layer, String part, Shape shape, long position) {}

  /** Where one image's outputs lie in the file. */
  public final class Entry implements FeedItem {
    private final String name;
    private final String digest;

    private final List<Piece> pieces = new ArrayList<>();

    private Entry(Result<LayerOutputs> result) {
      this.name = result.name();
      this.digest = result.digest();

      for (String layer : layers) {
        result
            .value()
            .parts(layer)
            .forEach(
                (part, array) ->
                    pieces.add(new Piece(layer, part, array.shape(), file.append(array.data()))));
      }
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public String digest() {
      return digest;
    }

    @Override
    public LayerOutputs load(List<Node> wanted, Network network) {
      Map<String, Map<String, Array>> byLayer = new HashMap<>();
      for (Piece piece : piecesOf(wanted.stream().map(Node::name).toList())) {
        Array array = Array.zeros(piece.shape());
        file.read(piece.position(), array.data(), 0, array.data().length);
        byLayer
            .computeIfAbsent(piece.layer(), layer -> new LinkedHashMap<>())
            .put(piece.part(), array);
      }
      return new LayerOutputs(byLayer);
    }

    private List<Piece> piecesOf(List<String> wanted) {
      return wanted.stream()
          .flatMap(layer -> pieces.stream().filter(piece -> piece.layer().equals(layer)))
          .toList();
    }
  }

  public SpilledOutputs(List<String> layers, Job job) {
    this.layers = layers;
    this.file = new ScratchFile(job.cache());
  }

  public List<String> layers() {
    return layers;
  }

  public Entry add(Result<LayerOutputs> result) {
    return new Entry(result);
  }

  public Feed feed(List<Entry> entries) {
    return new Feed(entries.stream(), layers, false);
  }

  /** Returns the wanted layers of each entry as one row. */
  public Rows rows(List<Entry> entries, List<String> wanted) {
    List<List<Piece>> rows = entries.stream().map(entry -> entry.piecesOf(wanted)).toList();
    List<Integer> lengths = lengths(rows.get(0));
    for (int row = 0; row < rows.size(); row++) {
      if (!lengths(rows.get(row)).equals(lengths)) {
        throw new IllegalArgumentException(
            "%s gives %s values for %s but %s for %s; end the features in a layer of fixed length, such as a pyramid"
                .formatted(
                    String.join(", ", wanted),
                    lengths,
                    entries.get(0).name(),
                    lengths(rows.get(row)),
                    entries.get(row).name()));
      }
    }
    return new Rows() {
      @Override
      public int count() {
        return rows.size();
      }

      @Override
      public List<Integer> partLengths() {
        return lengths;
      }

      @Override
      public void read(int row, int column, int length, float[] into, int offset) {
        int start = 0;
        for (Piece piece : rows.get(row)) {
          int from = Math.max(column, start);
          int to = (int) Math.min(column + length, start + piece.shape().size());
          if (from < to) {
            file.read(piece.position() + from - start, into, offset + from - column, to - from);
          }
          start += (int) piece.shape().size();
        }
      }
    };
  }

  @Override
  public void close() {
    file.close();
  }

  private static List<Integer> lengths(List<Piece> pieces) {
    return pieces.stream().map(piece -> (int) piece.shape().size()).toList();
  }
}
