package dev.ventral.internal.classify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import de.bwaldvogel.liblinear.Feature;
import de.bwaldvogel.liblinear.FeatureNode;
import de.bwaldvogel.liblinear.Linear;
import de.bwaldvogel.liblinear.Parameter;
import de.bwaldvogel.liblinear.Problem;
import de.bwaldvogel.liblinear.SolverType;
import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.MatMul;
import dev.ventral.internal.linalg.Lapack;
import dev.ventral.internal.linalg.Matrix;
import dev.ventral.internal.sparse.Atoms;
import dev.ventral.job.Job;
import dev.ventral.layer.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinearSvmTest {
  private static final int CLASSES = 4;
  private static final int ROWS = 200;
  private static final int LENGTH = 30;
  private static final double COST = 10;

  private final int[] labels = IntStream.range(0, ROWS).map(row -> row * CLASSES / ROWS).toArray();
  private final Array features = overlappingClasses();

  @ParameterizedTest(name = "streaming {0}, bias {1}")
  @CsvSource({"false, 0", "false, 0.5", "true, 0", "true, 0.5"})
  void weightsMatchLiblinear(boolean streaming, float bias) {
    Map<String, Array> ours = solve(new Loss(COST, true), bias, streaming);
    // Both stop near the one optimum of a strictly convex problem, whose weights reach about 8.
    double tolerance = streaming ? 0.08 : 0.01;
    de.bwaldvogel.liblinear.Model theirs = liblinear(bias);
    for (int label = 0; label < CLASSES; label++) {
      for (int column = 0; column < LENGTH; column++) {
        assertThat((double) ours.get("weights").get(label, column))
            .isCloseTo(theirs.getDecfunCoef(column + 1, label), within(tolerance));
      }
      assertThat((double) ours.get("offsets").get(0, label))
          .isCloseTo(theirs.getDecfunBias(label), within(tolerance));
    }
  }

  @ParameterizedTest(name = "streaming {0}, bias {1}")
  @CsvSource({"false, 0", "false, 0.5", "true, 0", "true, 0.5"})
  void leastSquaresWeightsSolveTheNormalEquations(boolean streaming, float bias) {
    Map<String, Array> ours = solve(new Loss(COST, false), bias, streaming);
    Matrix rows = Matrix.zeros(ROWS, LENGTH + 1);
    Arrays.setAll(
        rows.data(),
        at ->
            at % rows.columns() < LENGTH
                ? features.get(at / rows.columns(), at % rows.columns())
                : bias);
    Matrix targets = Matrix.zeros(CLASSES, ROWS);
    Arrays.setAll(targets.data(), at -> labels[at % ROWS] == at / ROWS ? 1 : -1);
    Matrix expected =
        Lapack.solveRidge(
            Lapack.gramOfColumns(rows),
            1 / (2 * COST),
            Lapack.multiply(targets, MatMul.PLAIN, rows));
    double tolerance = streaming ? 0.08 : 0.001;
    for (int label = 0; label < CLASSES; label++) {
      for (int column = 0; column < LENGTH; column++) {
        assertThat((double) ours.get("weights").get(label, column))
            .isCloseTo(expected.get(label, column), within(tolerance));
      }
      assertThat((double) ours.get("offsets").get(0, label))
          .isCloseTo(bias * expected.get(label, LENGTH), within(tolerance));
    }
  }

  @Test
  void leastSquaresOnASingularGramMatrixTakesTheLargestCost() {
    Array weights = solve(new Loss(1e6, false), 0, false).get("weights");
    assertThat(weights.data())
        .containsExactly(solve(new Loss(400, false), 0, false).get("weights").data(), within(0.1f));
  }

  @Test
  void theGramMatrixIsSummedOverTilesAndColumnBlocks() {
    for (Shape shape : List.of(Shape.of(4100, 3), Shape.of(3, 8200))) {
      Array rows = Array.zeros(shape);
      for (int i = 0; i < rows.data().length; i++) {
        rows.data()[i] = i % 7;
      }
      try (Engine engine = Job.defaults().openEngine()) {
        float[][] gram = GramMatrix.of(Rows.of(rows), engine, Job.defaults());
        int last = shape.rows() - 1;
        double expected =
            IntStream.range(0, shape.columns())
                .mapToDouble(column -> rows.get(1, column) * rows.get(last, column))
                .sum();
        assertThat(new double[] {gram[1][last], gram[last][1]}).containsOnly(expected);
      }
    }
  }

  @Test
  void weightedSumsOfRowsSpanTilesAndColumnBlocks() {
    for (Shape shape : List.of(Shape.of(4100, 3), Shape.of(3, 8200))) {
      Array rows = Array.zeros(shape);
      for (int i = 0; i < rows.data().length; i++) {
        rows.data()[i] = i % 7;
      }
      int last = shape.rows() - 1;
      float[][] factors = new float[2][shape.rows()];
      factors[1][0] = 1;
      factors[1][last] = 2;
      float[] expected = rows.row(0);
      DecisionFunction.addScaled(2, rows.row(last), expected);
      try (Engine engine = Job.defaults().openEngine();
          GramMatrix products = new GramMatrix(Rows.of(rows), engine, Job.defaults())) {
        assertThat(products.combine(factors))
            .isEqualTo(Array.ofRows(new float[shape.columns()], expected));
      }
    }
  }

  private Map<String, Array> solve(Loss loss, float bias, boolean streaming) {
    try (Engine engine = Job.defaults().openEngine()) {
      LinearSvm svm =
          new LinearSvm(
              Rows.of(features), new Examples(labels, CLASSES), loss, bias, engine, Job.defaults());
      LinearSvm.Solution solution = streaming ? svm.solveStreaming(32) : svm.solveOnGram();
      assertThat(engine.liveBytes()).isZero();
      return Map.of("weights", solution.weights(), "offsets", solution.offsets());
    }
  }

  private Array overlappingClasses() {
    SplittableRandom random = new SplittableRandom(2);
    Array rows = Array.zeros(Shape.of(ROWS, LENGTH));
    for (int i = 0; i < rows.data().length; i++) {
      rows.data()[i] = random.nextFloat() + (i % LENGTH % CLASSES == labels[i / LENGTH] ? 0.2f : 0);
    }
    return Atoms.unit(rows);
  }

  private de.bwaldvogel.liblinear.Model liblinear(float bias) {
    Problem problem = new Problem();
    problem.l = ROWS;
    problem.n = LENGTH + (bias > 0 ? 1 : 0);
    problem.bias = bias > 0 ? bias : -1;
    problem.y = Arrays.stream(labels).asDoubleStream().toArray();
    problem.x =
        IntStream.range(0, ROWS)
            .mapToObj(
                row ->
                    IntStream.range(0, problem.n)
                        .mapToObj(
                            column ->
                                new FeatureNode(
                                    column + 1, column < LENGTH ? features.get(row, column) : bias))
                        .toArray(Feature[]::new))
            .toArray(Feature[][]::new);
    Linear.disableDebugOutput();
    return Linear.train(problem, new Parameter(SolverType.L2R_L2LOSS_SVC, COST, 1e-8));
  }
}
