package dev.ventral.internal.cli.report;

import dev.ventral.internal.cli.file.OutputFiles;
import dev.ventral.internal.cli.file.Resources;
import dev.ventral.internal.cli.terminal.Json;
import dev.ventral.internal.cli.terminal.Text;
import java.awt.image.BufferedImage;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.owasp.encoder.Encode;

/** One HTML page that needs no other file. Whatever is passed to it as text stays text. */
public final class Page {
  private static final String CHART_LIBRARY =
      "/META-INF/resources/webjars/echarts/5.3.1/dist/echarts.min.js";

  private static final String BEGINNING = "<!DOCTYPE html>\n<!-- A report by Ventral. -->\n";

  private final String title;
  private final StringBuilder body = new StringBuilder();
  private boolean hasCharts;

  /**
   * Pictures that share a caption.
   *
   * @param width the width at which each is shown, in pixels
   * @param caption its lines; there may be none
   */
  record Figure(List<BufferedImage> pictures, int width, List<String> caption) {}

  public Page(String title) {
    this.title = title;
  }

  /** Returns where a folder's page goes, having checked that it can be written. */
  public static Path placeIn(Path folder) {
    Path file = folder.resolve("index.html");
    OutputFiles.checkOurs(file, BEGINNING);
    return file;
  }

  public Page section(String heading) {
    return element("h2", heading);
  }

  public Page paragraph(String text) {
    return element("p", text);
  }

  /** Adds preformatted text, whose paragraphs go side by side. */
  public Page code(String text) {
    body.append("<div class=\"gallery\">");
    Pattern.compile("\n\n").splitAsStream(text.strip()).forEach(block -> element("pre", block));
    body.append("</div>\n");
    return this;
  }

  /** Adds a row of headline facts, each a value over its name. */
  Page facts(Map<String, String> facts) {
    body.append("<dl>");
    facts.forEach(
        (name, value) -> {
          body.append("<div>");
          element("dt", name).element("dd", value);
          body.append("</div>");
        });
    body.append("</dl>\n");
    return this;
  }

  /** Adds a table whose first row is its header. */
  public Page table(List<List<String>> rows) {
    body.append("<table>");
    for (int row = 0; row < rows.size(); row++) {
      body.append("<tr>");
      for (String cell : rows.get(row)) {
        element(row == 0 ? "th" : "td", cell);
      }
      body.append("</tr>\n");
    }
    body.append("</table>\n");
    return this;
  }

  /** Adds charts side by side. Each names one of the script's drawing functions as its kind. */
  Page charts(List<Json> charts) {
    body.append("<div class=\"charts\">");
    for (Json chart : charts) {
      hasCharts = true;
      body.append("<div class=\"chart\"><script type=\"application/json\">")
          .append(chart.toString().replace("<", "\\u003c"))
          .append("</script></div>\n");
    }
    body.append("</div>\n");
    return this;
  }

  /** Adds small pictures whose pixels are shown as sharp squares. */
  Page tiles(List<Figure> figures) {
    return gallery("tiles", "png", figures);
  }

  Page photographs(List<Figure> figures) {
    return gallery("photographs", "jpeg", figures);
  }

  /** Returns the finished page. */
  public String html() {
    return BEGINNING
        + """
        <html lang="en">
        <head>
        <meta charset="utf-8">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
        <link rel="icon" href="data:,">
        <title>%1$s</title>
        <style>%2$s</style>
        </head>
        <body>
        <h1>%1$s</h1>
        %3$s%4$s</body>
        </html>
        """
            .formatted(
                Encode.forHtml(title),
                Resources.text("report.css"),
                body,
                hasCharts ? script(CHART_LIBRARY) + script("report.js") : "");
  }

  private Page gallery(String style, String format, List<Figure> figures) {
    body.append("<div class=\"gallery ").append(style).append("\">");
    for (Figure figure : figures) {
      body.append("<figure>");
      for (BufferedImage picture : figure.pictures()) {
        String encoded = Base64.getEncoder().encodeToString(Pictures.encode(picture, format));
        body.append(
            Text.format(
                "<img alt=\"\" width=\"%d\" src=\"data:image/%s;base64,%s\">",
                figure.width(), format, encoded));
      }
      if (!figure.caption().isEmpty()) {
        body.append("<figcaption>");
        figure.caption().forEach(line -> element("div", line));
        body.append("</figcaption>");
      }
      body.append("</figure>\n");
    }
    body.append("</div>\n");
    return this;
  }

  private Page element(String tag, String text) {
    body.append("<%1$s>%2$s</%1$s>".formatted(tag, Encode.forHtml(text)));
    return this;
  }

  private static String script(String resource) {
    return "<script>" + Resources.text(resource) + "</script>\n";
  }
}
