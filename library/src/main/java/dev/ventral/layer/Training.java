package dev.ventral.layer;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.Scope;
import dev.ventral.job.Job;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** What a layer may see while it learns: its inputs for the training images, numbered from 0. */
public interface Training {
  /** Returns the number of images. A {@link Learning#SAMPLE} is in random order. */
  int size();

  /** Returns the name of the layer that is learning, for messages and progress. */
  String layer();

  /** Returns the job, through which to report progress. */
  Job job();

  /** Returns an engine to learn on. */
  Engine engine();

  /** Returns one of this layer's random streams. */
  default RandomGenerator random(long index) {
    return job().random("layer " + layer(), index);
  }

  /**
   * Computes the layer's inputs for the first {@code images} images, and lets a visitor take what
   * it needs from each. The results come in order, as the stream is consumed.
   */
  <T> Stream<T> visit(int images, Visitor<T> visitor);

  /** Returns the layer's inputs as one row an image, which must all be of one length. */
  Rows rows();

  /**
   * Returns an estimate of the rows that the same images would have as new ones, if the layer below
   * is {@link Debiasing} and has just learned from them.
   */
  default Optional<Rows> rowsAsIfUnseen() {
    return Optional.empty();
  }

  /** Returns the number of classes; 0 unless the layer learns from {@link Learning#LABELS}. */
  int classes();

  /** Returns each image's class, from 0; empty unless the layer learns from labels. */
  int[] labels();

  /** Returns this training with a random sample of other images in place of its own. */
  Training sampleOf(Dataset images);

  /** Keeps the learner's state, if the job has a cache, so that a stopped run can go on from it. */
  void checkpoint(Map<String, Array> state);

  /** Returns the last state that a stopped run of exactly this training kept. */
  Optional<Map<String, Array>> resume();

  /** Takes something from a layer's inputs. Called from several threads at once. */
  @FunctionalInterface
  interface Visitor<T> {
    /**
     * Returns one result for each image of a batch, which must not hold on to any tensor.
     *
     * @param first the number of the batch's first image; the others follow it
     */
    List<T> visit(Scope scope, List<Parts> inputs, int first);
  }
}
