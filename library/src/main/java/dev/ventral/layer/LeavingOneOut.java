package dev.ventral.layer;

import dev.ventral.engine.Array;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A classifier that can score each training image as if it had learned from all the others, for
 * about the cost of learning once. Cross-validation then needs no folds.
 */
public interface LeavingOneOut {
  /**
   * Returns the parts of the classifier's output for each image, with it and its copies left out.
   * It returns none, before any long work, if its settings or the number of images do not allow it.
   */
  Optional<List<Map<String, Array>>> leaveOneOut(Training training);
}
