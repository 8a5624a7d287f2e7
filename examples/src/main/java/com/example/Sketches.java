package com.example;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.function.DoubleBinaryOperator;
import java.util.random.RandomGenerator;
import javax.imageio.ImageIO;

/** Draws noisy pictures of three patterns, in a subfolder each. */
public final class Sketches {
  private static final int SIDE = 64;
  private static final int PER_CLASS = 6;

  private Sketches() {}

  /** Takes the folder to draw in. */
  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[0]);
    draw(folder.resolve("checks"), (x, y) -> Math.signum(Math.sin(x) * Math.sin(y)));
    draw(folder.resolve("rings"), (x, y) -> Math.sin(Math.hypot(x, y)));
    draw(folder.resolve("stripes"), (x, y) -> Math.sin(x));
  }

  private static void draw(Path folder, DoubleBinaryOperator pattern) throws IOException {
    Files.createDirectories(folder);
    RandomGenerator random = new SplittableRandom(0);
    for (int i = 0; i < PER_CLASS; i++) {
      double pace = random.nextDouble(0.6, 0.9);
      int centre = random.nextInt(24, 40);
      BufferedImage image = new BufferedImage(SIDE, SIDE, BufferedImage.TYPE_BYTE_GRAY);
      for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
          double value = pattern.applyAsDouble(pace * (x - centre), pace * (y - centre));
          image.getRaster().setSample(x, y, 0, 110 + 100 * value + random.nextInt(30));
        }
      }
      ImageIO.write(image, "png", folder.resolve(i + ".png").toFile());
    }
  }
}
