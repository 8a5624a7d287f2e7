package dev.ventral.model;

import dev.ventral.engine.Array;
import dev.ventral.internal.fit.Provenance;
import dev.ventral.internal.graph.Node;
import dev.ventral.internal.io.AtomicFile;
import dev.ventral.internal.model.Figures;
import dev.ventral.internal.model.ModelFile;
import dev.ventral.internal.model.ModelStream;
import dev.ventral.internal.run.Runner;
import dev.ventral.job.Job;
import dev.ventral.layer.Figure;
import dev.ventral.layer.Revealing;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A recipe with what its layers have learned. It is immutable host data, which any engine opens.
 */
public final class Model {
  private final ModelFile.Contents contents;

  Model(ModelFile.Contents contents) {
    this.contents = contents;
  }

  /**
   * Reads a {@code .ventral} file.
   *
   * @throws IllegalArgumentException if it is cut short, altered, too new, or needs a layer type
   *     that is not on the class path
   */
  public static Model load(Path file) throws IOException {
    return new Model(ModelFile.read(file));
  }

  /**
   * Reads the bytes of a {@code .ventral} file, such as a resource, and leaves the stream open.
   *
   * @throws IllegalArgumentException as {@link #load(Path)} does
   */
  public static Model load(InputStream in) throws IOException {
    return new Model(ModelStream.read(in));
  }

  /** Writes the bytes of a {@code .ventral} file, and leaves the stream open. */
  public void save(OutputStream out) throws IOException {
    ModelFile.write(contents, out);
  }

  /** Writes a {@code .ventral} file. An older one stays whole until the new one is. */
  public void save(Path file) throws IOException {
    AtomicFile.write(file, this::save);
  }

  /** Opens the model on the best engine. */
  public Predictor open() {
    return open(Job.defaults());
  }

  /** Opens the model on a job's engine and devices. */
  public Predictor open(Job job) {
    return new Predictor(this, new Runner(contents.graph(), contents.learned(), job));
  }

  /** Returns the layers and their settings. */
  public Recipe recipe() {
    return new Recipe(contents.graph());
  }

  /** Returns the classes, sorted; none if the model has features only. */
  public List<String> labels() {
    return contents.labels();
  }

  /** Returns the seed that it was learned with. */
  public long seed() {
    return contents.seed();
  }

  /** Says what made the model: the versions, platform, engine and number of images. */
  public Map<String, String> provenance() {
    return contents.provenance().facts();
  }

  /**
   * Says, by layer, what the model keeps of single training images, such as prototypes. Whoever
   * gets the model could recover something of those images.
   */
  public Map<String, String> retained() {
    Map<String, String> retained = new LinkedHashMap<>();
    for (Node node : contents.graph().nodes()) {
      Map<String, Array> arrays = arrays(node.name());
      node.as(Revealing.class)
          .filter(layer -> !arrays.isEmpty())
          .flatMap(layer -> layer.retained(arrays))
          .ifPresent(what -> retained.put(node.name(), what));
    }
    return retained;
  }

  /** Returns what a layer shows of itself without images; see also {@link Predictor#figures}. */
  public List<Figure> figures(String layer) {
    return Figures.of(contents.graph(), layer, arrays(layer), (channels, perChannel) -> List.of());
  }

  /** Returns what a layer has learned, by name and uncopied; nothing if it has not learned. */
  public Map<String, Array> arrays(String layer) {
    return Collections.unmodifiableMap(
        new TreeMap<>(
            contents.learned().getOrDefault(contents.graph().node(layer).name(), Map.of())));
  }

  Provenance origin() {
    return contents.provenance();
  }
}
