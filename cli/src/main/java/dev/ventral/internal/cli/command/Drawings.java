package dev.ventral.internal.cli.command;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.GradientPaint;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.Shape;
import java.awt.geom.AffineTransform;
import java.awt.geom.Area;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Line2D;
import java.awt.geom.Path2D;
import java.awt.image.BufferedImage;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.random.RandomGenerator;

/**
 * Draws labelled pictures of shapes. Place, size, turn, colour and polarity are random, and clutter
 * crosses the shape, so nothing but its outline tells the classes apart.
 */
final class Drawings {
  private static final int CLUTTER = 4;
  private static final double NOISE = 7;

  /** Outlines about the origin, of radius about 1. */
  private static final Map<String, Shape> SHAPES =
      new TreeMap<>(
          Map.of(
              "arrow", polygon(-1, -.25, .1, -.25, .1, -.7, 1, 0, .1, .7, .1, .25, -1, .25),
              "cross",
                  polygon(
                      -1, -.3, -.3, -.3, -.3, -1, .3, -1, .3, -.3, 1, -.3, 1, .3, .3, .3, .3, 1,
                      -.3, 1, -.3, .3, -1, .3),
              "house", polygon(0, -1, 1, -.1, .7, -.1, .7, .9, -.7, .9, -.7, -.1, -1, -.1),
              "moon", discWithout(new Ellipse2D.Double(-.35, -.85, 1.7, 1.7)),
              "ring", discWithout(new Ellipse2D.Double(-.55, -.55, 1.1, 1.1)),
              "star",
                  polygon(
                      0, -1, .24, -.32, .95, -.31, .38, .12, .59, .81, 0, .4, -.59, .81, -.38, .12,
                      -.95, -.31, -.24, -.32)));

  private Drawings() {}

  static List<String> labels() {
    return List.copyOf(SHAPES.keySet());
  }

  static BufferedImage draw(String label, int side, RandomGenerator random) {
    BufferedImage picture = new BufferedImage(side, side, BufferedImage.TYPE_INT_RGB);
    Graphics2D canvas = picture.createGraphics();
    canvas.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
    boolean dark = random.nextBoolean();
    canvas.setPaint(
        new GradientPaint(
            random.nextInt(side),
            0,
            colour(dark, random),
            random.nextInt(side),
            side,
            colour(dark, random)));
    canvas.fillRect(0, 0, side, side);
    canvas.setPaint(colour(!dark, random));
    canvas.fill(
        pose(side, random).createTransformedShape(Objects.requireNonNull(SHAPES.get(label))));
    for (int i = 0; i < CLUTTER; i++) {
      canvas.setPaint(colour(random.nextBoolean(), random));
      canvas.setStroke(new BasicStroke(side * random.nextFloat(.01f, .025f)));
      canvas.draw(
          new Line2D.Double(
              random.nextInt(side),
              random.nextInt(side),
              random.nextInt(side),
              random.nextInt(side)));
    }
    canvas.dispose();
    int[] samples = picture.getRaster().getPixels(0, 0, side, side, (int[]) null);
    Arrays.setAll(
        samples, i -> (int) Math.max(0, Math.min(255, random.nextGaussian(samples[i], NOISE))));
    picture.getRaster().setPixels(0, 0, side, side, samples);
    return picture;
  }

  private static AffineTransform pose(int side, RandomGenerator random) {
    AffineTransform pose = AffineTransform.getScaleInstance(side, side);
    pose.translate(random.nextDouble(.4, .6), random.nextDouble(.4, .6));
    pose.rotate(random.nextDouble(-.5, .5));
    double radius = random.nextDouble(.25, .38);
    pose.scale(radius, radius * random.nextDouble(.85, 1.15));
    return pose;
  }

  private static Color colour(boolean dark, RandomGenerator random) {
    return Color.getHSBColor(
        random.nextFloat(),
        random.nextFloat(.1f, .5f),
        dark ? random.nextFloat(.1f, .45f) : random.nextFloat(.7f, 1));
  }

  private static Shape polygon(double... corners) {
    Path2D outline = new Path2D.Double();
    outline.moveTo(corners[0], corners[1]);
    for (int i = 2; i < corners.length; i += 2) {
      outline.lineTo(corners[i], corners[i + 1]);
    }
    outline.closePath();
    return outline;
  }

  private static Shape discWithout(Shape hole) {
    Area disc = new Area(new Ellipse2D.Double(-1, -1, 2, 2));
    disc.subtract(new Area(hole));
    return disc;
  }
}
