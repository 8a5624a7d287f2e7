package dev.ventral.internal.fit;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * Where a model came from.
 *
 * @param facts the versions, platform, engine and number of images, by name
 * @param featureImages what the layers below the classifier learned from, without labels
 * @param classifierImages what the classifier learned from; none in a model of format 1
 * @param classSizes the number of those in each class
 */
public record Provenance(
    Map<String, String> facts,
    ImageSet featureImages,
    ImageSet classifierImages,
    Map<String, Integer> classSizes) {
  /** Marks the facts about features that were taken from an earlier model. */
  private static final String KEPT = "features.";

  /** Puts the facts in order. */
  public Provenance {
    facts = Collections.unmodifiableMap(new TreeMap<>(facts));
    classSizes = Collections.unmodifiableMap(new TreeMap<>(classSizes));
  }

  /** Describes what has just been learned in this process. */
  static Provenance of(
      String engine,
      int images,
      ImageSet featureImages,
      ImageSet classifierImages,
      Map<String, Integer> classSizes) {
    return new Provenance(
        Map.of(
            "ventral",
                Objects.requireNonNullElse(
                    Provenance.class.getPackage().getImplementationVersion(), "unpackaged"),
            "java", Runtime.version().toString(),
            "platform", System.getProperty("os.name") + " " + System.getProperty("os.arch"),
            "engine", engine,
            "images", Integer.toString(images)),
        featureImages,
        classifierImages,
        classSizes);
  }

  /** Returns this with some facts replaced, and more images that the features learned from. */
  public Provenance with(Map<String, String> changes, ImageSet more) {
    Map<String, String> changed = new HashMap<>(facts);
    changed.putAll(changes);
    return new Provenance(changed, featureImages.union(more), classifierImages, classSizes);
  }

  /** Returns this with the origin of the features that were kept from an earlier model. */
  public Provenance keeping(Provenance earlier, long earlierSeed) {
    Map<String, String> merged = new HashMap<>(facts);
    merged.put(KEPT + "seed", Long.toString(earlierSeed));
    for (String key : earlier.facts.keySet()) {
      // That model may have kept its features in turn, and then says where they began.
      String kept = key.startsWith(KEPT) ? key : KEPT + key;
      merged.put(kept, earlier.facts.getOrDefault(kept, earlier.facts.get(key)));
    }
    return new Provenance(
        merged, featureImages.union(earlier.featureImages), classifierImages, classSizes);
  }
}
