package dev.ventral.internal.dataset;

import dev.ventral.image.Image;
import dev.ventral.image.ImageSource;
import dev.ventral.internal.image.StoredImage;
import dev.ventral.internal.io.Failures;
import dev.ventral.internal.job.Tasks;
import dev.ventral.job.Job;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Decodes images to learn which can be read. */
public final class Verifier {
  private Verifier() {}

  /** Returns, for each image in order, why default settings cannot read it, if they cannot. */
  public static List<Optional<String>> problems(List<ImageSource> images, Job job) {
    return Tasks.map(job, "checking images", images.size(), index -> problem(images.get(index)));
  }

  private static Optional<String> problem(ImageSource image) {
    try {
      return image.read(Verifier::choiceNeeded);
    } catch (IOException e) {
      return Optional.of(Failures.reason(e));
    }
  }

  private static Optional<String> choiceNeeded(Image image) {
    try {
      StoredImage.behind(image).requireNoChoice();
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(Failures.reason(e));
    }
  }
}
