package dev.ventral.internal.classify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.internal.io.Npy;
import dev.ventral.internal.layer.HostRows;
import dev.ventral.internal.layer.Scenes;
import dev.ventral.internal.linalg.Matrix;
import dev.ventral.internal.linalg.Standardiser;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Rows;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import libsvm.svm;
import libsvm.svm_model;
import libsvm.svm_node;
import libsvm.svm_parameter;
import libsvm.svm_problem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KernelMachineTest {
  private static final int TRAIN = 45;
  private static final int ALL = 60;

  /** LIBSVM stops within 1e-3 of the optimum, by a path that rounding can change. */
  private static final double TOLERANCE = 5e-3;

  /** With 3 classes the linear model keeps weights, and with 15 it keeps support vectors. */
  @ParameterizedTest(name = "{0}, {1} classes")
  @CsvSource({
    "LINEAR_PAIRS, 2",
    "LINEAR_PAIRS, 3",
    "LINEAR_PAIRS, 15",
    "RBF_PAIRS, 2",
    "RBF_PAIRS, 15"
  })
  void matchesLibsvmOnItsOwnKernels(KernelMachine machine, int classes) {
    List<float[]> scores = scores(machine, classes);
    Array rows = rows(classes);
    Standardiser.fit(TRAIN, rows::row).apply(rows, 0);
    svm_model model = libsvm(machine, rows, classes);

    for (int image = TRAIN; image < ALL; image++) {
      double[] margins = new double[classes * (classes - 1) / 2];
      int winner = (int) svm.svm_predict_values(model, nodes(rows, image), margins);
      double sum = 0;
      int pair = 0;
      for (int first = 0; first < classes; first++) {
        for (int second = first + 1; second < classes; second++, pair++) {
          sum += first == winner ? margins[pair] : second == winner ? -margins[pair] : 0;
        }
      }
      float[] ours = scores.get(image - TRAIN);
      assertThat((double) ours[winner]).isCloseTo(sum / (classes - 1), within(TOLERANCE));
      assertThat(Scenes.values(ours).filter(score -> score >= ours[winner])).hasSize(1);
    }
  }

  @Test
  void mklMatchesAnExactSolutionInScipy() throws IOException {
    try (InputStream expected = KernelMachineTest.class.getResourceAsStream("mkl-scores.npy")) {
      assertThat(Array.ofRows(scores(KernelMachine.MKL, 3).toArray(float[][]::new)).data())
          .containsExactly(Npy.read(expected).data(), within((float) TOLERANCE));
    }
  }

  @Test
  void theWinnerOfTheVoteStaysOnTopOfALargerMeanMargin() {
    // Class 0 beats both others narrowly, and class 1 beats class 2 by far.
    float[] scores = new Vote(Array.zeros(Shape.of(1, 3))).scores(new float[] {0.1f, 0.3f, 5});

    assertThat(scores[0]).isCloseTo(0.2f, within(1e-6f)).isGreaterThan(scores[1]);
    assertThat(scores[1] - scores[2]).isCloseTo(2.45f + 2.65f, within(1e-5f));
  }

  @Test
  void aProblemTooLargeForTheHeapIsRefused() {
    int[] labels = IntStream.range(0, 1_000_000).map(image -> image % 2).toArray();

    assertThatThrownBy(() -> KernelMachine.RBF.checkRoom(1, labels, 2))
        .hasMessageContaining("1000000 images");
  }

  @Test
  void aProblemThatLibsvmCannotSolveIsRefusedAndNothingIsPrinted() {
    Clusters mixed = new Clusters(3, 0, 1, 20, 20);
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    PrintStream standardError = System.err;
    System.setErr(new PrintStream(printed, true, StandardCharsets.UTF_8));
    try {
      assertThatThrownBy(() -> mixed.teach(new KernelLayer(KernelMachine.LINEAR_PAIRS, 1e6)))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("does not converge", "smaller c");
    } finally {
      System.setErr(standardError);
    }
    assertThat(printed.toString(StandardCharsets.UTF_8)).isEmpty();
  }

  @Test
  void supportVectorsAreOwnedUpTo() {
    Clusters data = new Clusters(10, 1, 1, 6, 6);
    KernelLayer rbf = new KernelLayer(KernelMachine.RBF_PAIRS, 1);
    Map<String, Array> learned = data.teach(rbf);
    assertThat(rbf.retained(learned).orElseThrow())
        .contains(learned.get("vectors0").shape().rows() + " training images");
    KernelLayer linear = new KernelLayer(KernelMachine.LINEAR_PAIRS, 1);
    assertThat(linear.retained(data.teach(linear))).isEmpty();
  }

  /** Trains the layer on two features, and scores the images that it has not seen. */
  private static List<float[]> scores(KernelMachine machine, int classes) {
    Rows all = Rows.of(rows(classes));
    Rows features =
        HostRows.sideBySide(List.of(all.block(0, TRAIN, 0, 6), all.block(0, TRAIN, 6, 10)));
    KernelLayer layer = new KernelLayer(machine, 1);
    try (Engine engine = Scenes.JOB.openEngine();
        Scope scope = engine.newScope()) {
      Map<String, Array> learned =
          layer.learn(
              Scenes.JOB,
              engine,
              features,
              IntStream.range(0, TRAIN).map(i -> i % classes).toArray(),
              classes);
      Parts unseen =
          Parts.of(
              HostRows.upload(
                  scope, IntStream.range(TRAIN, ALL).mapToObj(row -> HostRows.row(all, row))));
      // The peers do not correct for the sizes of the classes.
      learned.remove("balance");
      Parts output = layer.open(learned, engine::prepare).apply(scope, List.of(unseen));
      return scope.read(output.tensors().get(0)).stream().map(Array::data).toList();
    }
  }

  /** The same rows as in write_mkl_scores.py. */
  private static Array rows(int classes) {
    Matrix rows = Matrix.zeros(ALL, 10);
    Arrays.setAll(
        rows.data(),
        at -> {
          int row = at / 10;
          int column = at % 10;
          return (1 + column) * Math.sin(row * row + 7.0 * column * row)
              + (column % classes == row % classes ? 3 : 0);
        });
    return rows.toArray();
  }

  private static svm_model libsvm(KernelMachine machine, Array rows, int classes) {
    svm_problem problem = new svm_problem();
    problem.l = TRAIN;
    problem.x =
        IntStream.range(0, TRAIN).mapToObj(row -> nodes(rows, row)).toArray(svm_node[][]::new);
    problem.y = IntStream.range(0, TRAIN).mapToDouble(row -> row % classes).toArray();
    svm_parameter parameters = new svm_parameter();
    parameters.kernel_type =
        machine == KernelMachine.RBF_PAIRS ? svm_parameter.RBF : svm_parameter.LINEAR;
    parameters.gamma = 0.1;
    parameters.C = 1;
    parameters.eps = 1e-3;
    parameters.cache_size = 1;
    return svm.svm_train(problem, parameters);
  }

  private static svm_node[] nodes(Array rows, int row) {
    svm_node[] nodes = new svm_node[rows.shape().columns()];
    for (int column = 0; column < nodes.length; column++) {
      nodes[column] = new svm_node();
      nodes[column].index = column + 1;
      nodes[column].value = rows.get(row, column);
    }
    return nodes;
  }
}
