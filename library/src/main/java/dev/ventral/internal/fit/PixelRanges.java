package dev.ventral.internal.fit;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.internal.graph.InputType;
import dev.ventral.internal.graph.Node;
import dev.ventral.internal.image.RangeSurvey;
import dev.ventral.internal.job.Tasks;
import dev.ventral.internal.run.Network;
import dev.ventral.internal.run.Runner;
import dev.ventral.job.Job;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** Finds the black and white of images with more than eight bits, before any of them is resized. */
public final class PixelRanges {
  private static final int IMAGES_PER_TASK = 16;

  private PixelRanges() {}

  /** Gives each input layer the ranges that it lacks, from some images. */
  public static void learn(Runner runner, List<Dataset.Entry> images) {
    learn(runner.network(), input -> survey(input, images, runner.job()));
  }

  /** Gives each input layer the ranges that it lacks, from its survey. */
  public static void learn(Network network, Function<Node, RangeSurvey> surveyor) {
    for (Node node : network.graph().nodes()) {
      Map<String, Array> kept = network.learned(node.name());
      // A model saved before ranges were learned goes on reading pixels as it did.
      boolean predatesRanges = kept.isEmpty() && network.learned().containsKey(node.name());
      if (node.isInput() && !predatesRanges) {
        Map<String, Array> ranges = new TreeMap<>(InputType.learn(surveyor.apply(node)));
        ranges.putAll(kept);
        network.define(node.name(), ranges);
      }
    }
  }

  /** Measures images for an input layer, on all of a job's threads. */
  public static RangeSurvey survey(Node input, List<Dataset.Entry> images, Job job) {
    return merged(
        Tasks.map(
            job,
            (images.size() + IMAGES_PER_TASK - 1) / IMAGES_PER_TASK,
            task ->
                merged(
                    images
                        .subList(
                            task * IMAGES_PER_TASK,
                            Math.min(images.size(), (task + 1) * IMAGES_PER_TASK))
                        .stream()
                        .map(entry -> InputType.measure(input.settings(), entry.image()))
                        .toList())));
  }

  /** Returns the survey of all the images of several. */
  public static RangeSurvey merged(List<RangeSurvey> surveys) {
    return surveys.stream().reduce(RangeSurvey.EMPTY, RangeSurvey::merge);
  }
}
