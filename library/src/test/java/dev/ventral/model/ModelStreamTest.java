package dev.ventral.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModelStreamTest {
  private static final Model MODEL =
      new Trainer().withoutImages(Recipe.parse("[layer.input]\ntype = \"input\""), "input");

  @Test
  void aStreamHoldsTheBytesOfTheFile(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("model.ventral");
    MODEL.save(file);

    assertThat(file).hasBinaryContent(bytes());
    assertThat(Model.load(new ByteArrayInputStream(bytes())).recipe()).isEqualTo(MODEL.recipe());
  }

  @Test
  void aStreamThatIsCutShortIsRefused() {
    assertThatThrownBy(() -> Model.load(new ByteArrayInputStream(bytes(), 0, 100)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageStartingWith("<stream> is not a whole Ventral model");
  }

  private static byte[] bytes() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    MODEL.save(out);
    return out.toByteArray();
  }
}
