package dev.ventral.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.dataset.Dataset;
import dev.ventral.job.Job;
import dev.ventral.model.Model;
import dev.ventral.model.Recipe;
import dev.ventral.model.Trainer;
import dev.ventral.testing.Gratings;
import dev.ventral.testing.ScarceEngine;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeptInputsTest {
  private static final Dataset IMAGES = Gratings.dataset(0, 6);

  @ParameterizedTest
  @ValueSource(strings = {"none", "mirror"})
  void twoLayersLearnTheSameFromOneUploadOfEachImage(String invariance) {
    Recipe recipe = Gratings.TINY.set("input.invariance=" + invariance);
    Job scarce = Job.defaults().withEngine(ScarceEngine.NAME).withAllDevices();
    int before = ScarceEngine.PICTURES.get();

    Model model = new Trainer(scarce).learn(recipe, IMAGES);

    assertThat(ScarceEngine.PICTURES.get() - before).isEqualTo(IMAGES.entries().size());
    assertThat(model.arrays("a2-codes"))
        .isEqualTo(new Trainer().learn(recipe, IMAGES).arrays("a2-codes"));
  }
}
