package dev.ventral.internal.fusion;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.internal.layer.AffineMap;
import dev.ventral.internal.layer.Learned;
import dev.ventral.layer.Debiasing;
import dev.ventral.layer.Explainable;
import dev.ventral.layer.Layer;
import dev.ventral.layer.LayerType;
import dev.ventral.layer.Learning;
import dev.ventral.layer.Revealing;
import dev.ventral.layer.Rows;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import dev.ventral.layer.Training;
import dev.ventral.layer.Transform;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The layer type {@code pca}: features shortened to their leading principal components. */
public final class PcaType implements LayerType {
  private static final Setting<Integer> DIMENSIONS =
      Setting.integer("dimensions", 256, 1, 8192, "principal components to keep");

  @Override
  public String name() {
    return "pca";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(DIMENSIONS);
  }

  @Override
  public Layer create(Settings settings) {
    return new Projection(settings);
  }

  private record Projection(Settings settings) implements Layer, Debiasing, Explainable, Revealing {
    @Override
    public Learning learning() {
      return Learning.ALL_IMAGES;
    }

    @Override
    public void checkImages(int count) {
      if (count <= settings.get(DIMENSIONS)) {
        throw new IllegalArgumentException(
            "%d images have at most %d principal components, not %d; ask for fewer dimensions, or give more images"
                .formatted(count, count - 1, settings.get(DIMENSIONS)));
      }
    }

    @Override
    public Map<String, Array> learn(Training training) {
      return new RandomizedPca(training, settings.get(DIMENSIONS)).fit();
    }

    @Override
    public Transform open(Map<String, Array> learned, Function<Op, Plan> planner) {
      return AffineMap.open(
          Learned.array(learned, "components"), Learned.array(learned, "offsets"), planner);
    }

    @Override
    public Rows asIfUnseen(Map<String, Array> learned, Rows outputs) {
      return new UnseenProjections(outputs, Learned.array(learned, "variance").get(0, 0));
    }

    @Override
    public List<Array> explain(Activations activations, List<Array> evidence) {
      return AffineMap.explain(
          Learned.array(activations.learned(), "components"), activations, evidence.get(0));
    }

    @Override
    public Optional<String> retained(Map<String, Array> learned) {
      return Optional.of(
          "principal components, which span the training images' features if there were few");
    }
  }
}
