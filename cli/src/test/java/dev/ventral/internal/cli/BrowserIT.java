package dev.ventral.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.dataset.Dataset;
import dev.ventral.internal.cli.report.EvaluationReport;
import dev.ventral.internal.cli.report.FindingsReport;
import dev.ventral.internal.cli.report.Page;
import dev.ventral.job.Job;
import dev.ventral.layer.Settings;
import dev.ventral.model.Experiment;
import dev.ventral.model.Model;
import dev.ventral.model.Predictor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Opens a report in Chromium. */
class BrowserIT {
  @TempDir Path here;

  @Test
  void everyKindOfChartIsDrawnAndNamesStayText() throws Exception {
    Optional<Path> chromium = Program.onPath("chromium");
    Program.require(chromium.isPresent(), "chromium");
    Path photos = Samples.photos(here, 3);
    Path model = Samples.model(here, photos);
    Samples.unseenPhotos(here, 3);
    Files.move(
        photos.resolve("level"),
        photos.resolve("<!--<script><img src=x onerror=\"document.title='run'\">"));
    Experiment echo = new EchoExperiment();
    Settings settings = Settings.of("echo", echo.settings(), Map.of());
    Page page = FindingsReport.of(echo, settings, echo.run(here, settings, Job.defaults()), "");
    try (Predictor predictor = Model.load(model).open()) {
      EvaluationReport.addTo(page, predictor.evaluate(Dataset.read(photos)));
    }
    Path file = Files.writeString(here.resolve("index.html"), page.html());

    Run browser = open(chromium.get(), file).succeeded();

    assertThat(browser.err()).doesNotContain("CONSOLE");
    assertThat(
            Pattern.compile("data-drawn=\"(\\w+)\"[^>]*><div[^>]*><canvas")
                .matcher(browser.out())
                .results()
                .map(match -> match.group(1)))
        .containsExactly("comparison", "lines", "accuracies", "confusion", "lines");
    assertThat(browser.out())
        .contains("<title>echo</title>", "<td>&lt;!--&lt;script&gt;&lt;img src=x")
        .doesNotContain("<img src=\"x\"");
  }

  private Run open(Path chromium, Path page) throws Exception {
    List<Object> command =
        new ArrayList<>(
            List.of(
                chromium,
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--enable-logging=stderr",
                "--user-data-dir=" + here.resolve("profile"),
                "--dump-dom",
                page.toUri()));
    if (System.getProperty("user.name").equals("root")) {
      // Chromium does not start as root otherwise.
      command.add(1, "--no-sandbox");
    }
    return new Program(here, command.toArray()).run();
  }
}
