package dev.ventral.internal.classify;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Correlate;
import dev.ventral.internal.layer.HostRows;
import dev.ventral.internal.layer.Learned;
import dev.ventral.internal.linalg.Standardiser;
import dev.ventral.job.Job;
import dev.ventral.layer.Layer;
import dev.ventral.layer.Learning;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Rows;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Training;
import dev.ventral.layer.Transform;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A {@link KernelMachine} as a classifier layer. The model keeps the standardised support vectors,
 * or for the linear kernel each pair's weights if they are fewer.
 */
record KernelLayer(KernelMachine machine, double c) implements Layer {
  /** The setting that {@code rbf} and {@code mkl} share. */
  static final Setting<Double> C =
      Setting.number("c", 1, 1e-6, 1e6, "cost of a training error; larger fits more tightly");

  private static final String STANDARDISER = "standardiser";
  private static final String KERNELS = "kernels";
  private static final String VECTORS = "vectors";

  @Override
  public Learning learning() {
    return Learning.LABELS;
  }

  @Override
  public Map<String, Array> learn(Training training) {
    return learn(
        training.job(), training.engine(), training.rows(), training.labels(), training.classes());
  }

  Map<String, Array> learn(Job job, Engine engine, Rows rows, int[] labels, int classes) {
    List<Integer> lengths =
        machine == KernelMachine.MKL ? rows.partLengths() : List.of(rows.length());
    machine.checkRoom(lengths.size(), labels, classes);
    Standardiser standardiser = Standardiser.fit(rows.count(), row -> HostRows.row(rows, row));
    KernelSvm svm =
        machine.train(
            job,
            engine,
            Products.of(job, engine, rows, rows.count(), standardiser, lengths),
            labels,
            classes,
            c);
    int[] kept = ((DecisionFunction.Dual) svm.rule()).supports();
    DecisionFunction rule = ((DecisionFunction.Dual) svm.rule()).restrictedTo(kept);
    Rows supports = HostRows.select(rows, kept);
    Map<String, Array> learned = new LinkedHashMap<>();
    int from = 0;
    for (int length : lengths) {
      Array vectors = standardiser.apply(supports.block(0, kept.length, from, from + length), from);
      if (machine == KernelMachine.LINEAR
          && rule instanceof OneVersusOne pairs
          && pairs.biases().data().length < kept.length) {
        vectors = pairs.weights(vectors);
        rule = pairs.vote();
      }
      learned.put(VECTORS + learned.size(), vectors);
      from += length;
    }
    learned.putAll(rule.arrays());
    learned.put(STANDARDISER, standardiser.table());
    learned.put(KERNELS, KernelFunction.pack(svm.kernels()));
    return learned;
  }

  @Override
  public Transform open(Map<String, Array> learned, Function<Op, Plan> planner) {
    Standardiser standardiser = new Standardiser(Learned.array(learned, STANDARDISER));
    List<Array> vectors = Learned.numbered(learned, VECTORS);
    List<Plan> plans = vectors.stream().map(Correlate::rowsWith).map(planner).toList();
    KernelSvm svm =
        new KernelSvm(
            KernelFunction.unpack(Learned.array(learned, KERNELS)),
            vectors.stream().map(Products::squaresOf).toList(),
            DecisionFunction.from(learned));
    return (scope, inputs) -> {
      Rows batch =
          Rows.of(
              Array.ofRows(
                  HostRows.read(scope, inputs, standardiser.length()).toArray(float[][]::new)));
      List<Products> features = new ArrayList<>();
      int from = 0;
      for (int feature = 0; feature < plans.size(); feature++) {
        int length = vectors.get(feature).shape().columns();
        Array block = standardiser.apply(batch.block(0, batch.count(), from, from + length), from);
        features.add(multiply(scope, plans.get(feature), block));
        from += length;
      }
      return Parts.of(HostRows.upload(scope, svm.scores(features)));
    };
  }

  /** Keeps each image an item of its own, so that its bits do not depend on the batch. */
  private static Products multiply(Scope scope, Plan byVectors, Array block) {
    int count = block.shape().rows();
    Tensor dots =
        scope.apply(
            byVectors, HostRows.upload(scope, IntStream.range(0, count).mapToObj(block::row)));
    return new Products(
        Array.ofRows(
            IntStream.range(0, count)
                .mapToObj(item -> dots.read(item).data())
                .toArray(float[][]::new)),
        Products.squaresOf(block),
        block.shape().columns());
  }
}
