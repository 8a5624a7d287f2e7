package dev.ventral.internal.cli.report;

import dev.ventral.dataset.OutputFolder;
import dev.ventral.engine.Array;
import dev.ventral.image.Image;
import dev.ventral.image.ImageSource;
import dev.ventral.internal.cli.file.InputFiles;
import dev.ventral.internal.cli.file.OutputFiles;
import dev.ventral.internal.cli.terminal.Text;
import dev.ventral.model.Explanation;
import dev.ventral.model.Prediction;
import java.awt.image.BufferedImage;
import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Pictures beside their copies tinted by the evidence for the label, with an index and a page. */
public final class HeatMaps implements Closeable {
  private static final int LEAST_SIDE = 300;
  private static final int SHOWN = 120;
  private static final int SHOWN_SIDE = 200;
  private static final float[] FOR = {1, 0.15f, 0};
  private static final float[] AGAINST = {0, 0.4f, 1};
  private static final float STRONGEST_TINT = 0.75f;

  /** The density of evidence that gets half the strongest tint. */
  private static final float HALF_TINT_DENSITY = 4;

  private static final List<Integer> LEGEND = List.of(-30, -10, -3, -1, 0, 1, 3, 10, 30);
  private static final int SWATCH_SIDE = 40;

  private final Path folder;
  private final OutputFolder output;
  private final StringBuilder index =
      new StringBuilder(Text.csvRow("path", "label", "score", "file"));
  private final List<Page.Figure> figures = new ArrayList<>();
  private int count;

  /** Takes the folder for writing, without replacing any of the inputs. */
  public HeatMaps(Path folder, List<Path> inputs) throws IOException {
    this.folder = folder;
    InputFiles.checkApart(indexFile(), inputs);

    OutputFiles.checkReport(folder);
    output = InputFiles.open(() -> OutputFolder.open(indexFile(), "heat-maps"));
  }

  public void add(ImageSource source, Explanation explanation) throws IOException {
    Prediction prediction = explanation.prediction();
    List<Image> pair = List.of(Image.of(explanation.picture()), tinted(explanation));
    String file = fileName(count++, prediction.name());
    int side = Math.max(LEAST_SIDE, Math.max(pair.get(0).width(), pair.get(0).height()));
    output.add(file, out -> out.write(Pictures.encode(sideBySide(pair, side), "png")));
    index.append(
        Text.csvRow(
            OutputFiles.listedPath(source), prediction.label(), (float) prediction.score(), file));
    if (figures.size() < SHOWN) {
      figures.add(
          new Page.Figure(
              pair.stream().map(image -> Pictures.of(image.fit(SHOWN_SIDE, 3))).toList(),
              SHOWN_SIDE,
              List.of(
                  prediction.label(),
                  Text.scoreAndConfidence(prediction.score(), prediction.confidence()),
                  prediction.name())));
    }
  }

  /** Writes the index and the page, and returns the page's path. */
  public Path finish() throws IOException {

    output.commit(out -> out.write(index.toString().getBytes(StandardCharsets.UTF_8)));
    Page page =
        new Page("Where the evidence lies")
            .paragraph(
                "Red pixels speak for the label and blue ones against it. All heat maps share this scale, whose unit is the score that a picture would get if every pixel were like that one.")
            .tiles(LEGEND.stream().map(HeatMaps::swatch).toList())
            .paragraph(
                Text.format(
                    "Here are %,d of %s. All are in this folder, listed in index.csv.",
                    figures.size(), Text.count(count, "heat map")))
            .photographs(figures);
    return OutputFiles.writeReport(folder, page.html());
  }

  @Override
  public void close() throws IOException {
    output.close();
  }

  /** Returns the picture in gray, tinted on a scale that is the same for every picture and run. */
  public static Image tinted(Explanation explanation) {
    Image picture = Image.of(explanation.picture());
    float[] gray = picture.pixels(picture.height(), picture.width(), 1).data();
    float[][] pixels = new float[gray.length][];
    Arrays.setAll(pixels, i -> tint(gray[i], explanation.evidence().data()[i] * gray.length));
    return Image.of(Array.ofRows(pixels).reshape(picture.height(), picture.width(), 3));
  }

  /** The density is a pixel's evidence times the number of pixels, so sizes do not matter. */
  private static float[] tint(float gray, float density) {
    float[] colour = (density > 0 ? FOR : AGAINST).clone();
    float share = STRONGEST_TINT * Math.abs(density) / (Math.abs(density) + HALF_TINT_DENSITY);
    for (int channel = 0; channel < colour.length; channel++) {
      colour[channel] = Math.min(1, (1 - share) * gray + share * colour[channel]);
    }
    return colour;
  }

  private static Page.Figure swatch(int density) {
    return new Page.Figure(
        List.of(Pictures.of(Array.ofRows(tint(0.5f, density)).reshape(1, 1, 3))),
        SWATCH_SIDE,
        List.of(String.valueOf(density)));
  }

  private static BufferedImage sideBySide(List<Image> pair, int side) {
    BufferedImage left = Pictures.of(pair.get(0).fit(side, 3));
    BufferedImage both = new BufferedImage(2 * left.getWidth(), left.getHeight(), left.getType());
    both.getRaster().setRect(left.getRaster());
    both.getRaster().setRect(left.getWidth(), 0, Pictures.of(pair.get(1).fit(side, 3)).getRaster());
    return both;
  }

  /** Numbers the files, since images in different folders share names. */
  private static String fileName(int number, String path) {
    String stem =
        path.replaceFirst("(?s)^.*[/\\\\]", "")
            .replaceFirst("\\.[^.]*$", "")
            .replaceAll("[^\\w-]+", "_");
    return Text.format("%05d-%.60s.png", number, stem);
  }

  private Path indexFile() {
    return folder.resolve("index.csv");
  }
}
