package dev.ventral.internal.cli.report;

import dev.ventral.dataset.CsvWriter;
import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.image.Image;
import dev.ventral.image.ImageSource;
import dev.ventral.internal.cli.file.InputFiles;
import dev.ventral.internal.cli.file.OutputFiles;
import dev.ventral.internal.cli.terminal.Text;
import dev.ventral.model.Explanation;
import dev.ventral.model.Prediction;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A folder of pictures tinted by the evidence for their labels, with an index and a page. */
public final class HeatMaps {
  private static final int LEAST_SIDE = 300;
  private static final int SHOWN = 120;
  private static final int SHOWN_SIDE = 240;
  private static final float[] FOR = {1, 0.15f, 0};
  private static final float[] AGAINST = {0, 0.4f, 1};
  private static final float STRONGEST_TINT = 0.75f;

  private final Path folder;
  private final Path pageFile;
  private final StringWriter index = new StringWriter();
  private final CsvWriter rows = new CsvWriter(index);
  private final List<Page.Figure> figures = new ArrayList<>();
  private int count;

  /** Checks that the folder can be written, without replacing any of the inputs. */
  public HeatMaps(Path folder, List<Path> inputs) throws IOException {
    this.folder = folder;
    InputFiles.checkApart(indexFile(), inputs);
    rows.row("path", "label", "score", "file");
    rows.flush();
    OutputFiles.checkOurs(indexFile(), index.toString());
    pageFile = Page.placeIn(folder);
  }

  public void add(ImageSource source, Explanation explanation) throws IOException {
    if (count == 0) {
      // An older index would describe pictures that are about to be replaced.
      Files.deleteIfExists(indexFile());
    }
    Prediction prediction = explanation.prediction();
    Image map = tinted(explanation);
    String file = fileName(count++, prediction.name());
    int side = Math.max(LEAST_SIDE, Math.max(map.width(), map.height()));
    OutputFiles.write(folder.resolve(file), Pictures.encode(Pictures.of(map.fit(side, 3)), "png"));
    // A list's relative paths start from its own folder.
    String path =
        source.file().map(image -> image.toAbsolutePath().toString()).orElse(source.name());
    rows.row(path, prediction.label(), (float) prediction.score(), file);
    if (figures.size() < SHOWN) {
      figures.add(
          new Page.Figure(
              List.of(Pictures.of(map.fit(SHOWN_SIDE, 3))),
              SHOWN_SIDE,
              List.of(
                  prediction.label(),
                  Text.format("score %.2f", prediction.score()),
                  prediction.name())));
    }
  }

  /** Writes the index and the page, and returns the page's path. */
  public Path finish() throws IOException {
    rows.flush();
    OutputFiles.write(indexFile(), index.toString());
    Page page =
        new Page("Where the evidence lies")
            .paragraph(
                "Red pixels speak for the label and blue ones against it. Each picture has its own scale.")
            .paragraph(
                Text.format(
                    "Here are %,d of %s. All are in this folder, listed in index.csv.",
                    figures.size(), Text.count(count, "heat map")))
            .photographs(figures);
    OutputFiles.write(pageFile, page.html());
    return pageFile;
  }

  /** Returns the picture in gray, tinted in proportion to the evidence. */
  public static Image tinted(Explanation explanation) {
    Image picture = Image.of(explanation.picture());
    float[] gray = picture.pixels(picture.height(), picture.width(), 1).data();
    float peak = Pictures.peak(explanation.evidence());
    Array tinted = Array.zeros(Shape.of(picture.height(), picture.width(), 3));
    for (int pixel = 0; pixel < gray.length; pixel++) {
      float evidence = explanation.evidence().data()[pixel];
      float[] tint = evidence > 0 ? FOR : AGAINST;
      float share = STRONGEST_TINT * Math.abs(evidence) / peak;
      for (int channel = 0; channel < 3; channel++) {
        tinted.data()[3 * pixel + channel] =
            Math.min(1, (1 - share) * gray[pixel] + share * tint[channel]);
      }
    }
    return Image.of(tinted);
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
