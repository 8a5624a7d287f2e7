package dev.ventral.nd4j;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.job.Skipped;
import dev.ventral.model.Features;
import dev.ventral.model.Predictor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.dataset.api.DataSetPreProcessor;
import org.nd4j.linalg.dataset.api.iterator.DataSetIterator;

/**
 * Feeds Deeplearning4j with batches of features and one-hot labels, computed as they are needed.
 *
 * <p>Each pass takes the images in a new random order, which follows from the seed of the
 * predictor's job. Images that are unreadable or have no label are reported to that job, and left
 * out. A batch's example metadata are the names of its images. Every pass computes the features
 * again, unless the job has a cache. An iterator serves one thread, and cannot be serialised.
 */
@SuppressWarnings("serial")
public final class FeatureIterator implements DataSetIterator, AutoCloseable {
  private final Predictor predictor;
  private final List<Dataset.Entry> images = new ArrayList<>();
  private final List<String> classes;
  private final int batch;
  private int passes;
  private int length = -1;
  private Stream<Features> stream = Stream.empty();
  private @Nullable Iterator<Features> pass;
  private @Nullable DataSetPreProcessor preProcessor;

  /** Iterates over labelled images, with one column of labels for each of their classes. */
  public FeatureIterator(Predictor predictor, Dataset images, int batch) {
    this(predictor, images, batch, images.classes());
  }

  /** Takes the classes in the order of the columns. Give a test set those of the training set. */
  public FeatureIterator(Predictor predictor, Dataset images, int batch, List<String> classes) {
    checkBatch(batch);
    if (images.classes().isEmpty()) {
      throw new IllegalArgumentException(
          "no image has a label; put each class in a subfolder of its own, or give a list with labels");
    }
    for (String label : images.classes()) {
      if (!classes.contains(label)) {
        throw new IllegalArgumentException(
            "the label '%s' is not among the %d classes given".formatted(label, classes.size()));
      }
    }
    this.predictor = predictor;
    this.classes = List.copyOf(classes);
    this.batch = batch;
    images.skipped().forEach(predictor.job()::skip);
    for (Dataset.Entry entry : images.entries()) {
      if (entry.label() == null) {
        predictor.job().skip(new Skipped(entry.image().name(), "it has no label"));
      } else {
        this.images.add(entry);
      }
    }
  }

  @Override
  public boolean hasNext() {
    return pass().hasNext();
  }

  @Override
  public DataSet next() {
    return next(batch);
  }

  @Override
  public DataSet next(int count) {
    checkBatch(count);
    List<Features> rows = new ArrayList<>(List.of(pass().next()));
    while (rows.size() < count && hasNext()) {
      rows.add(pass().next());
    }
    Array labels = Array.zeros(Shape.of(rows.size(), classes.size()));
    for (int row = 0; row < rows.size(); row++) {
      String label = images.get((int) rows.get(row).index()).label();
      labels.data()[row * classes.size() + classes.indexOf(label)] = 1;
    }
    DataSet data =
        new DataSet(
            NdMethods.stack(rows.stream().map(Features::values).iterator(), rows.size()),
            NdArrays.toIndArray(labels));
    data.setLabelNames(classes);
    data.setExampleMetaData(rows.stream().map(Features::name).toList());
    if (preProcessor != null) {
      preProcessor.preProcess(data);
    }
    return data;
  }

  /** Returns the length of a feature vector, for which it computes one. */
  @Override
  public int inputColumns() {
    for (int i = 0; length < 0 && i < images.size(); i++) {
      try {
        length = predictor.features(images.get(i).image()).length;
      } catch (IOException unreadable) {
        // Each pass reports it.
      }
    }
    if (length < 0) {
      throw new IllegalArgumentException(
          "none of the %d images can be read".formatted(images.size()));
    }
    return length;
  }

  @Override
  public int totalOutcomes() {
    return classes.size();
  }

  @Override
  public List<String> getLabels() {
    return classes;
  }

  @Override
  public int batch() {
    return batch;
  }

  @Override
  public boolean resetSupported() {
    return true;
  }

  /** Returns false, because the predictor already works ahead on its own threads. */
  @Override
  public boolean asyncSupported() {
    return false;
  }

  @Override
  public void reset() {
    stream.close();
    pass = null;
  }

  @Override
  public void setPreProcessor(@Nullable DataSetPreProcessor preProcessor) {
    this.preProcessor = preProcessor;
  }

  @Override
  public @Nullable DataSetPreProcessor getPreProcessor() {
    return preProcessor;
  }

  /** Drops the work that is ahead of an unfinished pass. The predictor stays open. */
  @Override
  public void close() {
    reset();
  }

  private Iterator<Features> pass() {
    if (pass == null) {
      Collections.shuffle(
          images, new java.util.Random(predictor.job().random("pass", passes++).nextLong()));
      stream = predictor.features(images.stream().map(Dataset.Entry::image));
      pass = stream.iterator();
    }
    return pass;
  }

  private static void checkBatch(int batch) {
    if (batch < 1) {
      throw new IllegalArgumentException("a batch holds at least one image, not " + batch);
    }
  }
}
