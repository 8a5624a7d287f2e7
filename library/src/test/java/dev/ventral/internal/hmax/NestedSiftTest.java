package dev.ventral.internal.hmax;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.internal.layer.Scenes;
import dev.ventral.model.Model;
import dev.ventral.model.Recipe;
import dev.ventral.model.Trainer;
import java.util.List;
import org.junit.jupiter.api.Test;

class NestedSiftTest {
  private static final Recipe APART =
      Scenes.unscaled("sift", "descriptors.sides=8,24", "descriptors.stride=4");
  private static final Recipe NESTED = APART.set("descriptors.nested=true");

  @Test
  void descriptorsWithOneCentreAreJoined() {
    Array picture = Scenes.stripes(35, 46, 1, 1);
    List<Array> apart = descriptors(APART, picture);
    Array nested = descriptors(NESTED, picture).get(0);

    assertThat(nested.shape()).isEqualTo(Shape.of(3, 6, 256));
    for (int y = 0; y < 3; y++) {
      for (int x = 0; x < 6; x++) {
        assertThat(nested.row(6 * y + x))
            .startsWith(apart.get(0).row(10 * (y + 2) + x + 2))
            .endsWith(apart.get(1).row(6 * y + x));
      }
    }
  }

  @Test
  void anImageSmallerThanTheLargestPatchHasNone() {
    assertThat(descriptors(NESTED, Scenes.stripes(20, 46, 1, 1)).get(0).shape())
        .isEqualTo(Shape.of(0, 6, 256));
  }

  @Test
  void sidesThatShareNoCentresAreRefused() {
    assertThatThrownBy(() -> NESTED.set("descriptors.sides=8,20"))
        .hasMessageContaining("multiples of twice the stride");
  }

  private static List<Array> descriptors(Recipe recipe, Array picture) {
    Model model = new Trainer(Scenes.JOB).withoutImages(recipe, "descriptors");
    return Scenes.maps(model, Scenes.source(picture), "descriptors");
  }
}
