package dev.ventral.internal.sparse;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Pool;
import dev.ventral.engine.op.Reduction;
import dev.ventral.engine.op.Window;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.IntStream;

/**
 * Finds the samples with the largest errors without reading every error: the worst k all lie in the
 * k groups of neighbours whose largest errors are the worst.
 */
final class WorstSamples {
  private static final int GROUP = 32;
  private static final Pool LARGEST =
      new Pool(new Window(GROUP, GROUP, 0, GROUP - 1), Reduction.MAX);

  private WorstSamples() {}

  /** A sample and its squared error. */
  record Sample(int index, float error) {}

  /** Returns up to {@code count} samples whose errors are above a floor, worst first. */
  static List<Sample> find(CodingPass pass, int count, float floor) {
    int[] candidates = inWorstGroups(pass, count, floor);
    if (candidates.length == 0) {
      return List.of();
    }
    float[] errors = read(pass, candidates);
    return Arrays.stream(largest(errors, count, floor))
        .mapToObj(place -> new Sample(candidates[place], errors[place]))
        .toList();
  }

  /** Returns the samples of the worst groups, in rising order. */
  private static int[] inWorstGroups(CodingPass pass, int count, float floor) {
    List<Array> maxima;
    try (Workspace work = new Workspace(pass.scope())) {
      List<Tensor> pooled =
          pass.errors().stream().map(chunk -> work.apply(LARGEST, chunk)).toList();
      maxima = pass.scope().read(pooled).stream().map(items -> items.get(0)).toList();
    }
    BitSet worst = new BitSet();
    Arrays.stream(largest(HostArray.stack(maxima).dense().data(), count, floor))
        .forEach(worst::set);
    IntStream.Builder samples = IntStream.builder();
    int group = 0;
    int first = 0;
    for (Tensor chunk : pass.errors()) {
      int end = first + chunk.shapes().get(0).rows();
      for (; first < end; first += Math.min(GROUP, end - first)) {
        if (worst.get(group++)) {
          IntStream.range(first, first + Math.min(GROUP, end - first)).forEach(samples);
        }
      }
    }
    return samples.build().toArray();
  }

  private static float[] read(CodingPass pass, int[] rising) {
    try (Workspace work = new Workspace(pass.scope())) {
      List<Tensor> errors = new ArrayList<>();
      int end = 0;
      for (Tensor chunk : pass.errors()) {
        int first = end;
        int rows = chunk.shapes().get(0).rows();
        int[] own =
            Arrays.stream(rising).map(i -> i - first).filter(i -> i >= 0 && i < rows).toArray();
        errors.add(work.hold(RowChoice.matrix(pass.scope(), chunk, own)));
        end += rows;
      }
      return HostArray.stack(pass.scope().read(errors).stream().map(items -> items.get(0)).toList())
          .dense()
          .data();
    }
  }

  /** Returns the places of the largest values above a floor, largest and then earliest first. */
  private static int[] largest(float[] values, int count, float floor) {
    Comparator<Integer> smallestFirst =
        Comparator.<Integer>comparingDouble(place -> values[place])
            .thenComparing(Comparator.reverseOrder());
    PriorityQueue<Integer> largest = new PriorityQueue<>(smallestFirst);
    float threshold = floor;
    for (int place = 0; place < values.length; place++) {
      if (values[place] > threshold) {
        largest.add(place);
        if (largest.size() > count) {
          threshold = values[largest.remove()];
        }
      }
    }
    return largest.stream().sorted(smallestFirst.reversed()).mapToInt(Integer::intValue).toArray();
  }
}
