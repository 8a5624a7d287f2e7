package dev.ventral.internal.dataset;

import dev.ventral.image.Image;
import dev.ventral.image.ImageSource;
import dev.ventral.internal.io.Failures;
import dev.ventral.job.Job;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Decodes images to learn which can be read. */
public final class Verifier {
  private Verifier() {}

  /** Returns, for each image in order, why it cannot be read, if it cannot. */
  public static List<Optional<String>> problems(List<ImageSource> images, Job job) {
    ExecutorService pool = Executors.newFixedThreadPool(job.threads());
    try {
      List<Future<Optional<String>>> pending = new ArrayList<>();
      images.forEach(image -> pending.add(pool.submit(() -> problem(image))));
      List<Optional<String>> problems = new ArrayList<>();
      for (Future<Optional<String>> next : pending) {
        problems.add(next.get());
        job.report("checking images", problems.size(), images.size());
      }
      return problems;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("checking images was interrupted");
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException failure
          ? failure
          : new IllegalStateException(e);
    } finally {
      pool.shutdownNow();
    }
  }

  private static Optional<String> problem(ImageSource image) {
    try {
      image.read(Image::width);
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(Failures.reason(e));
    }
  }
}
