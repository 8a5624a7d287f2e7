package dev.ventral.internal.classify;

import dev.ventral.engine.Array;
import dev.ventral.internal.io.HeapBudget;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import libsvm.svm;
import libsvm.svm_model;
import libsvm.svm_node;
import libsvm.svm_parameter;
import libsvm.svm_problem;

/**
 * Two-class SVMs with hinge loss and a bias on one precomputed kernel, solved by LIBSVM (Chang and
 * Lin 2011) with its default tolerance. Thread-safe.
 */
final class Libsvm {
  /** How far a margin may be from optimal. */
  private static final double TOLERANCE = 1e-3;

  /** A reference, and half of a node that two mirrored entries share. */
  private static final int BYTES_PER_ENTRY = 16;

  /** Here LIBSVM would give up, print to standard error and return what it has. */
  private static final int MOST_ITERATIONS = 10_000_000;

  /** What to do for each dot of progress that LIBSVM prints on this thread. */
  private static final ThreadLocal<Runnable> ON_DOT = ThreadLocal.withInitial(() -> () -> {});

  static {
    svm.svm_set_print_string_function(
        message -> {
          if (message.equals(".")) {
            ON_DOT.get().run();
          }
        });
  }

  private final svm_node[][] nodes;

  /** Takes the rows and columns of a symmetric kernel matrix that belong to some of its vectors. */
  Libsvm(Array gram, int[] members) {
    nodes = new svm_node[members.length][members.length + 1];
    for (int i = 0; i < members.length; i++) {
      // LIBSVM reads a precomputed row by position, after a first node that holds the row's number.
      nodes[i][0] = node(i + 1);
      for (int j = 0; j <= i; j++) {
        nodes[i][j + 1] = node(gram.get(members[i], members[j]));
        nodes[j][i + 1] = nodes[i][j + 1];
      }
    }
  }

  /** Refuses, before any work, a problem whose kernel matrices cannot fit in the heap. */
  static void checkRoom(int images, int matrices, int largestProblem) {
    long needed =
        (long) Float.BYTES * matrices * images * images
            + (long) BYTES_PER_ENTRY * largestProblem * largestProblem;
    HeapBudget.require(needed, "a kernel SVM on %d images".formatted(images));
  }

  /**
   * Returns each member's signed dual coefficient, and lastly the bias.
   *
   * @throws IllegalArgumentException if the solver does not converge
   */
  double[] solve(IntPredicate positive, double c) {
    svm_problem problem = new svm_problem();
    problem.l = nodes.length;
    problem.x = nodes;
    problem.y =
        IntStream.range(0, nodes.length).mapToDouble(i -> positive.test(i) ? 1 : -1).toArray();
    double[] solution = new double[nodes.length + 1];
    if (Arrays.stream(problem.y).allMatch(sign -> sign == problem.y[0])) {
      solution[nodes.length] = Arrays.stream(problem.y).findAny().orElse(0);
      return solution;
    }
    svm_parameter parameters = new svm_parameter();
    parameters.svm_type = svm_parameter.C_SVC;
    parameters.kernel_type = svm_parameter.PRECOMPUTED;
    parameters.C = c;
    parameters.eps = TOLERANCE;
    parameters.cache_size = 100;
    parameters.shrinking = 1;
    svm_model model = train(problem, parameters);
    for (int support = 0; support < model.l; support++) {
      solution[model.sv_indices[support] - 1] = model.sv_coef[0][support];
    }
    solution[nodes.length] = -model.rho[0];
    return solution;
  }

  /**
   * Trains, and stops LIBSVM just before it would give up: its result does not show that it has.
   */
  private static svm_model train(svm_problem problem, svm_parameter parameters) {
    int iterationsPerDot = Math.min(problem.l, 1000);
    AtomicInteger dotsLeft = new AtomicInteger(MOST_ITERATIONS / iterationsPerDot - 1);
    ON_DOT.set(
        () -> {
          if (dotsLeft.decrementAndGet() == 0) {
            throw new IllegalArgumentException(
                "the support vector machine does not converge at c = %s; set a smaller c"
                    .formatted(parameters.C));
          }
        });
    try {
      return svm.svm_train(problem, parameters);
    } finally {
      ON_DOT.remove();
    }
  }

  private static svm_node node(double value) {
    svm_node node = new svm_node();
    node.value = value;
    return node;
  }
}
