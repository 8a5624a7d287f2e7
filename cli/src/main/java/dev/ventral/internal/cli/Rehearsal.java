package dev.ventral.internal.cli;

import dev.ventral.internal.cli.terminal.Console;
import dev.ventral.model.Recipe;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import javax.imageio.ImageIO;

/** Runs the commonest commands on tiny inputs, so that Java can list the classes that they load. */
public final class Rehearsal {
  private static final int SIDE = 56;

  private Rehearsal() {}

  /** Works in the folder that the one argument names. */
  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[0]);
    String pictures = drawNoise(folder.resolve("pictures")).toString();
    String model = folder.resolve("model.ventral").toString();
    String features = folder.resolve("features.npy").toString();
    List<String> train =
        new ArrayList<>(List.of("train", pictures, "-o", model, "--set=input.size=" + SIDE));
    for (Recipe.Step layer : Recipe.preset(Recipe.presets().get(0)).layers()) {
      if (layer.settings().asMap().containsKey("iterations")) {
        train.add("--set=" + layer.name() + ".iterations=1");
      }
    }
    run(train.toArray(String[]::new));
    run("predict", pictures, "--model", model);
    run("extract", pictures, "--model", model, "-o", features);
  }

  private static Path drawNoise(Path folder) throws IOException {
    SplittableRandom random = new SplittableRandom(0);
    for (String format : List.of("jpg", "png")) {
      Path ofClass = Files.createDirectories(folder.resolve(format));
      for (int index = 0; index < 2; index++) {
        BufferedImage picture = new BufferedImage(SIDE + 1, SIDE + 1, BufferedImage.TYPE_INT_RGB);
        picture.setRGB(0, 0, SIDE, SIDE, random.ints(SIDE * SIDE).toArray(), 0, SIDE);
        ImageIO.write(picture, format, ofClass.resolve(index + "." + format).toFile());
      }
    }
    return folder;
  }

  private static void run(String... args) {
    StringWriter said = new StringWriter();
    if (Ventral.run(new Console(said, said, 0, System::nanoTime), args) != 0) {
      throw new IllegalStateException(said.toString());
    }
  }
}
