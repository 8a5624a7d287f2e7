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
import dev.ventral.layer.Learning;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Revealing;
import dev.ventral.layer.Rows;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Transform;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A {@link KernelMachine} as a classifier layer. The model keeps the standardised support vectors,
 * or for the linear kernel each pair's weights if they are fewer.
 */
record KernelLayer(KernelMachine machine, double c) implements Recalibration.Classifier, Revealing {
  /** The setting that {@code rbf} and {@code mkl} share. */
  static final Setting<Double> C =
      Setting.number("c", 10, 1e-6, 1e6, "cost of a training error; larger fits more tightly");

  private static final String STANDARDISER = "standardiser";
  private static final String KERNELS = "kernels";
  private static final String VECTORS = "vectors";
  private static final String BALANCE = "balance";

  @Override
  public Learning learning() {
    return Learning.LABELS;
  }

  @Override
  public Map<String, Array> learn(Job job, Engine engine, Rows rows, int[] labels, int classes) {
    List<Integer> lengths =
        machine == KernelMachine.MKL ? rows.partLengths() : List.of(rows.length());
    machine.checkRoom(lengths.size(), labels, classes);
    Standardiser standardiser = Standardiser.fit(rows.count(), row -> HostRows.row(rows, row));
    List<Products> products = Products.of(job, engine, rows, rows.count(), standardiser, lengths);
    KernelSvm svm = machine.train(job, engine, products, labels, classes, c);
    int[] kept = ((DecisionFunction.Dual) svm.rule()).supports();
    DecisionFunction rule = ((DecisionFunction.Dual) svm.rule()).restrictedTo(kept);
    Rows supports = HostRows.select(rows, kept);
    Map<String, Array> learned = new LinkedHashMap<>();
    int from = 0;
    for (int length : lengths) {
      Array vectors = standardiser.apply(supports.block(0, kept.length, from, from + length), from);
      if (machine == KernelMachine.LINEAR_PAIRS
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

    Examples examples = Examples.of(rows, labels, classes);
    HeldOut heldOut = machine.holdOut(job, svm, products, examples, c);
    Optional<ClassBalance> balance = ClassBalance.fit(heldOut, examples.sizes());
    if (balance.isPresent()) {
      learned.put(BALANCE, balance.get().table());
      heldOut = heldOut.map(balance.get()::apply);
    }
    learned.putAll(Confidence.learn(rows, examples, heldOut, job));
    return learned;
  }

  @Override
  public Optional<String> retained(Map<String, Array> learned) {
    return DecisionFunction.from(learned) instanceof DecisionFunction.Dual dual
        ? Optional.of(
            String.format(
                Locale.ROOT,
                "the features of %,d training images, as support vectors",
                dual.coefficients().shape().rows()))
        : Optional.empty();
  }

  @Override
  public Transform open(Map<String, Array> learned, Function<Op, Plan> planner) {
    Standardiser standardiser = new Standardiser(Learned.array(learned, STANDARDISER));
    List<Array> vectors = Learned.numbered(learned, VECTORS);
    List<Plan> plans =
        vectors.stream().map(Correlate::rowsWith).map(Correlate::exactly).map(planner).toList();
    KernelSvm svm =
        new KernelSvm(
            KernelFunction.unpack(Learned.array(learned, KERNELS)),
            vectors.stream().map(Products::squaresOf).toList(),
            DecisionFunction.from(learned));
    UnaryOperator<float[]> balance =
        learned.containsKey(BALANCE)
            ? new ClassBalance(learned.get(BALANCE))::apply
            : UnaryOperator.identity();
    Transform scoring =
        (scope, inputs) -> {
          Rows batch =
              Rows.of(
                  Array.ofRows(
                      HostRows.read(scope, inputs, standardiser.length()).toArray(float[][]::new)));
          List<Products> features = new ArrayList<>();
          int from = 0;
          for (int feature = 0; feature < plans.size(); feature++) {
            int length = vectors.get(feature).shape().columns();
            Array block =
                standardiser.apply(batch.block(0, batch.count(), from, from + length), from);
            features.add(multiply(scope, plans.get(feature), block));
            from += length;
          }
          return Parts.of(HostRows.upload(scope, svm.scores(features).map(balance)));
        };
    return Confidence.addTo(scoring, learned);
  }

  /** Keeps each image an item of its own, so that its bits do not depend on the batch. */
  private static Products multiply(Scope scope, Plan byVectors, Array block) {
    int count = block.shape().rows();
    Tensor dots =
        scope.apply(
            byVectors, HostRows.upload(scope, IntStream.range(0, count).mapToObj(block::row)));
    return new Products(
        Array.ofRows(scope.read(dots).stream().map(Array::data).toArray(float[][]::new)),
        Products.squaresOf(block),
        block.shape().columns());
  }
}
