package dev.ventral.internal.classify;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.internal.io.HeapBudget;
import dev.ventral.internal.job.Tasks;
import dev.ventral.internal.layer.HostRows;
import dev.ventral.internal.layer.Learned;
import dev.ventral.job.Job;
import dev.ventral.layer.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * Tells whether features are like those that a class was trained on, whatever the classifier.
 *
 * <p>It measures their distance from the class's mean, their distance from the mean of all classes,
 * and the density of each part, which gives away blank frames and noise. Each measure is compared
 * with its values on the class's own training rows, and the most unusual one decides.
 */
final class Familiarity {
  /** Stands for the class of features that took no part in training. */
  static final int UNSEEN = -1;

  private static final int FROM_CLASS = 0;
  private static final int FROM_ALL = 1;
  private static final int FIRST_DENSITY = 2;

  /** For each kind of measure, the deviations from its mean at which familiarity is one half. */
  private static final double[] LIMITS = {3.4, 3.7, 4.5};

  /** For each kind, the least deviation: drawn pictures vary less than a sketch's own error. */
  private static final double[] LEAST_DEVIATIONS = {0.05, 0.05, 0.004};

  /** For each kind, the weight in rows of all classes' mean in each class's. */
  private static final double[] MEAN_PRIORS = {0, 8, 8};

  private static final double VARIANCE_PRIOR = 16;
  private static final double SOFTNESS = 0.35;

  /** A class of n rows has limits lower by this / n, since its wide range takes in strangers. */
  private static final double CAUTION = 2;

  /** Keeps the classes' confidences in the order of their scores. */
  private static final double LEAST = 1e-4;

  private static final int SAMPLE = 8192;
  private static final int LEAST_PER_CLASS = 8;
  private static final int MOST_PER_CLASS = 256;

  private static final String PARTS = "feature-parts";
  private static final String CENTRES = "class-sketches";
  private static final String MEANS = "usual-means";
  private static final String DEVIATIONS = "usual-deviations";
  private static final String SIZES = "class-samples";

  private final Sketcher sketcher;
  private final Array centres;
  private final Array means;
  private final Array deviations;
  private final int[] sizes;

  /** Opens what {@link #learn} returned. */
  Familiarity(Map<String, Array> learned) {
    sketcher = new Sketcher(Learned.integers(learned, PARTS));
    centres = Learned.array(learned, CENTRES);
    means = Learned.array(learned, MEANS);
    deviations = Learned.array(learned, DEVIATIONS);
    sizes = Learned.integers(learned, SIZES);
  }

  /** Measures a sample of each class. Nothing that it returns comes from a single row. */
  static Map<String, Array> learn(Rows rows, Examples examples, Job job) {
    Sketcher sketcher = new Sketcher(rows.partLengths().stream().mapToInt(n -> n).toArray());
    int classes = examples.classes();
    int perClass = Math.max(LEAST_PER_CLASS, Math.min(MOST_PER_CLASS, SAMPLE / classes));
    HeapBudget.require(
        (long) Float.BYTES * sketcher.length() * Math.min(rows.count(), classes * perClass),
        "the confidence of %d classes".formatted(classes));
    int[][] members = examples.shuffledByClass(job.random("familiarity", 0));
    List<ClassSample> samples =
        Tasks.map(job, classes, label -> new ClassSample(rows, members[label], perClass, sketcher));

    int total = samples.stream().mapToInt(ClassSample::size).sum();
    float[] sum = new float[sketcher.length()];
    samples.forEach(sample -> DecisionFunction.addScaled(1, sample.sum, sum));
    float[][] centres = new float[classes + 1][sum.length];
    DecisionFunction.addScaled(1f / total, sum, centres[classes]);
    for (int label = 0; label < classes; label++) {
      ClassSample sample = samples.get(label);
      sample.measureDistances(sum, total);
      if (sample.size() > 1) {
        DecisionFunction.addScaled(1f / sample.size(), sample.sum, centres[label]);
      }
    }
    Shape table = Shape.of(classes, FIRST_DENSITY + sketcher.partLengths().length);
    Array means = Array.zeros(table);
    Array deviations = Array.zeros(table);
    for (int measure = 0; measure < table.columns(); measure++) {
      summarise(samples, measure, means, deviations);
    }
    return Map.of(
        PARTS, Learned.ofIntegers(Arrays.stream(sketcher.partLengths())),
        CENTRES, Array.ofRows(centres),
        MEANS, means,
        DEVIATIONS, deviations,
        SIZES, Learned.ofIntegers(samples.stream().mapToInt(ClassSample::size)));
  }

  /** Changes what {@link #learn} returned, so that any density counts as usual. */
  static void ignoreDensities(Map<String, Array> learned) {
    Array deviations = Learned.array(learned, DEVIATIONS);
    int measures = deviations.shape().columns();
    for (int start = 0; start < deviations.data().length; start += measures) {
      Arrays.fill(deviations.data(), start + FIRST_DENSITY, start + measures, Float.MAX_VALUE);
    }
  }

  /**
   * Returns the probability, from 0 to 1, that features are of a class's kind.
   *
   * @param trainedAs the class of a training row, which is first taken out of the means, or {@link
   *     #UNSEEN}
   */
  double of(float[] features, int label, int trainedAs) {
    float[] sketch = sketcher.sketch(features);
    double[] values = afterDistances(sketcher.densities(features));
    values[FROM_CLASS] =
        distance(sketch, centre(label, sketch, trainedAs == label ? sizes[label] : 0));
    values[FROM_ALL] =
        distance(
            sketch,
            centre(sizes.length, sketch, trainedAs == UNSEEN ? 0 : Arrays.stream(sizes).sum()));
    double excess = Double.NEGATIVE_INFINITY;
    for (int measure = sizes[label] > 1 ? FROM_CLASS : FROM_ALL;
        measure < values.length;
        measure++) {
      double z = (values[measure] - means.get(label, measure)) / deviations.get(label, measure);
      // Being unusually near is no fault: the training images themselves are.
      excess =
          Math.max(excess, (measure < FIRST_DENSITY ? z : Math.abs(z)) - LIMITS[kind(measure)]);
    }
    return Math.max(
        LEAST, 1 / (1 + Math.exp((excess + CAUTION / Math.max(sizes[label], 2)) / SOFTNESS)));
  }

  /** Returns a mean, less a sketch if that is one of several that it averages. */
  private float[] centre(int row, float[] sketch, int averaged) {
    float[] centre = centres.row(row);
    for (int i = 0; averaged > 1 && i < centre.length; i++) {
      centre[i] += (centre[i] - sketch[i]) / (averaged - 1);
    }
    return centre;
  }

  /** Fills one column of each class's means and deviations, both drawn towards all classes'. */
  private static void summarise(
      List<ClassSample> samples, int measure, Array means, Array deviations) {
    double[][] values =
        samples.stream().map(sample -> sample.values(measure)).toArray(double[][]::new);
    double overall = Arrays.stream(values).flatMapToDouble(Arrays::stream).average().orElse(0);
    double prior = MEAN_PRIORS[kind(measure)];
    double[] squares = new double[values.length];
    for (int label = 0; label < values.length; label++) {
      double mean =
          (Arrays.stream(values[label]).sum() + prior * overall)
              / Math.max(values[label].length + prior, 1);
      means.data()[label * means.shape().columns() + measure] = (float) mean;
      squares[label] = Arrays.stream(values[label]).map(v -> (v - mean) * (v - mean)).sum();
    }
    int[] freedoms = Arrays.stream(values).mapToInt(own -> Math.max(own.length - 1, 0)).toArray();
    int freedom = Math.max(Arrays.stream(freedoms).sum(), 1);
    double pooled = Arrays.stream(squares).sum() / freedom;
    // A deviation from a handful of rows may be far too small, as Student's t allows for.
    double allowance = 1 + 3.0 / freedom;
    for (int label = 0; label < values.length; label++) {
      double variance =
          (squares[label] + VARIANCE_PRIOR * pooled) / (freedoms[label] + VARIANCE_PRIOR);
      deviations.data()[label * means.shape().columns() + measure] =
          (float) (allowance * Math.max(Math.sqrt(variance), LEAST_DEVIATIONS[kind(measure)]));
    }
  }

  /**
   * Returns log(‖x − y‖² / ‖x + y‖²), kept finite. Unlike the plain distance, it puts a blank
   * vector as far away as an unrelated one.
   */
  private static double distance(float[] x, float[] y) {
    double apart = Double.MIN_NORMAL;
    double together = Double.MIN_NORMAL;
    for (int i = 0; i < x.length; i++) {
      apart += (double) (x[i] - y[i]) * (x[i] - y[i]);
      together += (double) (x[i] + y[i]) * (x[i] + y[i]);
    }
    double floor = 1e-6 * (apart + together);
    return Math.log((apart + floor) / (together + floor));
  }

  private static int kind(int measure) {
    return Math.min(measure, FIRST_DENSITY);
  }

  private static double[] afterDistances(double[] densities) {
    double[] values = new double[FIRST_DENSITY + densities.length];
    System.arraycopy(densities, 0, values, FIRST_DENSITY, densities.length);
    return values;
  }

  /** Some rows of one class: their sketches, the sum of those, and each row's measures. */
  private static final class ClassSample {
    private final List<float[]> sketches = new ArrayList<>();
    private final List<double[]> measures = new ArrayList<>();
    private final float[] sum;

    ClassSample(Rows rows, int[] members, int most, Sketcher sketcher) {
      sum = new float[sketcher.length()];
      for (int i = 0; i < Math.min(most, members.length); i++) {
        float[] features = HostRows.row(rows, members[i]);
        sketches.add(sketcher.sketch(features));
        measures.add(afterDistances(sketcher.densities(features)));
        DecisionFunction.addScaled(1, sketches.get(i), sum);
      }
    }

    int size() {
      return sketches.size();
    }

    /** Measures each row against the means of the other rows, as a new picture would be. */
    void measureDistances(float[] sumOfAll, int countOfAll) {
      for (int i = 0; i < size(); i++) {
        float[] sketch = sketches.get(i);
        measures.get(i)[FROM_CLASS] = distance(sketch, meanWithout(sketch, sum, size()));
        measures.get(i)[FROM_ALL] = distance(sketch, meanWithout(sketch, sumOfAll, countOfAll));
      }
    }

    double[] values(int measure) {
      return measure == FROM_CLASS && size() < 2
          ? new double[0]
          : measures.stream().mapToDouble(row -> row[measure]).toArray();
    }

    private static float[] meanWithout(float[] sketch, float[] sum, int count) {
      float[] mean = new float[sum.length];
      for (int i = 0; count > 1 && i < mean.length; i++) {
        mean[i] = (sum[i] - sketch[i]) / (count - 1);
      }
      return mean;
    }
  }
}
