package dev.ventral.internal.jmh.work;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.op.Omp;
import dev.ventral.job.Job;
import dev.ventral.model.FeatureFiles;
import dev.ventral.model.Model;
import dev.ventral.model.Predictor;
import dev.ventral.model.Recipe;
import dev.ventral.model.Trainer;
import dev.ventral.sparse.Dictionary;
import dev.ventral.sparse.Ksvd;
import dev.ventral.sparse.Signals;
import dev.ventral.sparse.SparseCoder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Work of the usual size and of ten times that, with a heap for each. */
public enum LargeWork {
  EXTRACT("`hmp-fast`, 1,000 images", "2g", 1_000),
  EXTRACT_TENFOLD("`hmp-fast`, 10,000 images", "2g", 10_000),
  LEARN("MI-KSVD, 2 iterations, 1,000 atoms, 100,000 × 768 (0.3 GB)", "1g", 100_000),
  LEARN_TENFOLD("MI-KSVD, 2 iterations, 1,000 atoms, 1,000,000 × 768 (3.1 GB)", "1g", 1_000_000),
  CLASSIFY("Linear classifier, 102 classes, 3,060 × 21,504 (0.3 GB)", "1g", 3_060),
  CLASSIFY_TENFOLD("Linear classifier, 102 classes, 30,600 × 21,504 (2.6 GB)", "1g", 30_600),
  CODE("OMP 768, 16384, 32 on 10,000 signals, with the Gram matrix", "3g", 10_000);

  private final String label;
  private final String heap;
  private final int count;

  /** The part of the work that is timed. It throws unless its result is sound. */
  public interface Timed {
    void run() throws IOException;
  }

  LargeWork(String label, String heap, int count) {
    this.label = label;
    this.heap = heap;
    this.count = count;
  }

  public String label() {
    return label;
  }

  /** Returns the heap's size as {@code -Xmx} takes it. */
  public String heap() {
    return heap;
  }

  /** Makes the inputs. */
  public Timed prepare(Size size, Job job, Path scratch) throws IOException {
    int rows = size == Size.SMOKE ? Math.min(count, 204) : count;
    return switch (this) {
      case EXTRACT, EXTRACT_TENFOLD -> extracting(rows, size, job, scratch);
      case LEARN, LEARN_TENFOLD -> learning(rows, size, job);
      case CLASSIFY, CLASSIFY_TENFOLD -> classifying(rows, job);
      case CODE -> coding(rows, size, job);
    };
  }

  private static Timed extracting(int images, Size size, Job job, Path scratch) throws IOException {
    Pictures pictures = Preset.HMP_FAST.pictures("");
    Model model = Preset.HMP_FAST.model(size, pictures, job, scratch);
    return () -> {
      try (Predictor predictor = model.open(job)) {
        Path target = scratch.resolve("features.npy");
        long written =
            FeatureFiles.write(
                predictor, pictures.unlabelled(images), model.recipe().featureLayer(), target);
        require(written == images, "only %d images were extracted".formatted(written));
      }
    };
  }

  private static Timed learning(int samples, Size size, Job job) throws IOException {
    Signals patches = new Patches("", samples, 16);
    Ksvd ksvd = Ksvd.of(size.extent(1000), 5).withIncoherence(0.1).withIterations(2);
    return () -> {
      List<Dictionary.Iteration> history = ksvd.learn(patches, job).history();
      require(
          history.get(1).error() < history.get(0).error(), "the error did not fall: " + history);
    };
  }

  private static Timed classifying(int rows, Job job) {
    Recipe pixels =
        Recipe.parse("[layer.input]\ntype = \"input\"\nsize = \"none\"\ncolor = \"gray\"\n");
    Dataset training = PlantedClasses.examples(0, rows);
    return () -> {
      try (Predictor predictor = new Trainer(job).train(pixels, training).open(job)) {
        double accuracy =
            predictor.evaluate(PlantedClasses.examples(rows, PlantedClasses.CLASSES)).accuracy();
        require(
            accuracy > 10, "the classifier scored only %s%% on new examples".formatted(accuracy));
      }
    };
  }

  private static Timed coding(int signals, Size size, Job job) {
    Workload workload = Coding.EMBEDDINGS.workload(size, signals);
    Omp op = (Omp) workload.op();
    return () -> {
      try (SparseCoder coder = SparseCoder.open(op.atoms(), op.sparsity(), 0, job)) {
        int entries = coder.encode(workload.inputs().get(0).dense()).entries();
        require(
            entries == signals * op.sparsity(),
            "the codes hold only %d entries".formatted(entries));
      }
    };
  }

  private static void require(boolean holds, String fault) {
    if (!holds) {
      throw new IllegalStateException(fault);
    }
  }
}
