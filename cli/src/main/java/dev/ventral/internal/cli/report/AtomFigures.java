package dev.ventral.internal.cli.report;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.DenseSift;
import dev.ventral.layer.Figure;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.geom.Line2D;
import java.awt.image.BufferedImage;
import java.util.List;
import java.util.stream.IntStream;

/** Draws atoms, filters and prototypes. */
public final class AtomFigures {
  private static final int PAGE_WIDTH = 1200;
  private static final int LEAST_TILE = 30;
  private static final int PROTOTYPE_SIDE = 160;

  private AtomFigures() {}

  /**
   * Lays out atoms {@code [m, side, side, channels]} in one picture.
   *
   * @param half whether to leave half of the page's width for another sheet
   */
  static Page.Figure sheet(Array atoms, boolean half, String caption) {
    int pitch = atoms.shape().extent(1) + 1;
    int zoom = (LEAST_TILE + pitch - 2) / (pitch - 1);
    List<Array> tiles = Figure.Group.of("", atoms).pictures();
    int across =
        Math.max(1, Math.min(tiles.size(), (half ? PAGE_WIDTH / 2 : PAGE_WIDTH) / (pitch * zoom)));
    int down = (tiles.size() + across - 1) / across;
    BufferedImage sheet =
        new BufferedImage(across * pitch, down * pitch, BufferedImage.TYPE_INT_ARGB);
    Graphics2D canvas = sheet.createGraphics();
    for (int index = 0; index < tiles.size(); index++) {
      canvas.drawImage(
          Pictures.signed(tiles.get(index)), index % across * pitch, index / across * pitch, null);
    }
    canvas.dispose();
    return new Page.Figure(List.of(sheet), sheet.getWidth() * zoom, List.of(caption));
  }

  /**
   * Draws a prototype {@code [side, side, orientations]} as a stroke in each cell, along the bars
   * of its strongest filter and as dark as that response is strong.
   */
  public static BufferedImage strokes(Array prototype) {
    int side = prototype.shape().extent(0);
    int orientations = prototype.shape().columns();
    float peak = Pictures.peak(prototype);
    BufferedImage picture =
        new BufferedImage(PROTOTYPE_SIDE, PROTOTYPE_SIDE, BufferedImage.TYPE_INT_ARGB);
    Graphics2D canvas = picture.createGraphics();
    canvas.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
    canvas.setRenderingHint(RenderingHints.KEY_STROKE_CONTROL, RenderingHints.VALUE_STROKE_PURE);
    canvas.scale((double) PROTOTYPE_SIDE / side, (double) PROTOTYPE_SIDE / side);
    canvas.setStroke(new BasicStroke(0.22f, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND));
    for (int row = 0; row < side; row++) {
      for (int column = 0; column < side; column++) {
        float[] cell = prototype.row(row * side + column);
        int strongest =
            IntStream.range(0, orientations)
                .reduce(0, (best, next) -> cell[next] > cell[best] ? next : best);
        // The first filter's bars are level, and the others turn anticlockwise on the screen.
        double angle = Math.PI * strongest / orientations;
        double dx = 0.36 * Math.cos(angle);
        double dy = -0.36 * Math.sin(angle);
        float strength = Math.max(0, cell[strongest] / peak);
        canvas.setColor(new Color(0, 0, 0, strength));
        canvas.draw(
            new Line2D.Double(
                column + 0.5 - dx, row + 0.5 - dy, column + 0.5 + dx, row + 0.5 + dy));
      }
    }
    canvas.dispose();
    return picture;
  }

  /** Draws histograms of gradients side by side, each cell as a stroke along its strongest edge. */
  public static BufferedImage edges(Array histograms) {
    int count = histograms.data().length / DenseSift.LENGTH;
    int angles = DenseSift.BINS / 2;
    BufferedImage picture =
        new BufferedImage(count * PROTOTYPE_SIDE, PROTOTYPE_SIDE, BufferedImage.TYPE_INT_ARGB);
    Graphics2D canvas = picture.createGraphics();
    canvas.setColor(Color.LIGHT_GRAY);
    for (int square = 0; square < count; square++) {
      Array edges = Array.zeros(Shape.of(DenseSift.CELLS, DenseSift.CELLS, angles));
      for (int at = 0; at < DenseSift.LENGTH; at++) {
        // An edge lies across its gradient. Bins turn clockwise on the screen, and strokes do not.
        int angle = Math.floorMod(angles / 2 - at, angles);
        edges.data()[at / DenseSift.BINS * angles + angle] +=
            histograms.data()[square * DenseSift.LENGTH + at];
      }
      canvas.drawImage(strokes(edges), square * PROTOTYPE_SIDE, 0, null);
      canvas.drawRect(square * PROTOTYPE_SIDE, 0, PROTOTYPE_SIDE - 1, PROTOTYPE_SIDE - 1);
    }
    canvas.dispose();
    return picture;
  }
}
