package dev.ventral.internal.jmh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  @Test
  void ratiosThatFallShortAreMarked() {
    RowCollector table = new RowCollector(Pattern.compile(""), true);
    table.expectOfTwoThreads(1.8);
    table.add(
        Row.ofStarts("OMP", "signals/s", 3.1e6, 2.4e6, 3_004_000)
            .withTarget(4e6)
            .withPeers(Map.of("PyTorch", 2e5))
            .withTwoThreads(5.7e6));
    table.add(
        new Row("HMAX", "images/s", 20)
            .withTarget(16)
            .withPeers(Map.of("PyTorch", 25.0))
            .withTwoThreads(30));

    assertThat(table.markdown())
        .contains(
            "| OMP | signals/s | 3,000,000 | 0.799× **short** | 4,000,000 | 0.751× **short** | PyTorch 200,000 (15.0×) | 5,700,000 (1.90×) |")
        .contains("| 1.25× | PyTorch 25.0 (0.800× **short**) | 30.0 (1.50× **short**) |");
  }

  @Test
  void aRowThatFailsIsNamedAndTheOthersGoOn() {
    RowCollector table = new RowCollector(Pattern.compile("wanted"), false);
    table.measure(
        "wanted first",
        work -> {
          throw new IOException("planted by a test");
        });
    table.measure("left out", work -> new Row(work, "calls/s", 1));
    table.measure("wanted second", work -> new Row(work, "calls/s", 1));

    assertThat(table.complete()).isFalse();
    assertThat(table.markdown())
        .contains("| wanted first |  | failed |", "wanted second")
        .doesNotContain("left out");
  }

  @Test
  void onlyTheNamedPartOfAPageIsReplaced(@TempDir Path folder) throws IOException {
    Page page =
        new Page(
            Files.writeString(
                folder.resolve("page.md"), "a\n<!-- cpu -->\nold\n<!-- /cpu -->\nb\n"));

    page.replace("cpu", "new\n");

    assertThat(page.file()).hasContent("a\n<!-- cpu -->\nnew\n<!-- /cpu -->\nb\n");
    assertThatThrownBy(() -> page.check("gpu")).hasMessageContaining("<!-- gpu -->");
  }

  @Test
  void aFallbackKernelOfOpenBlasIsNoCeiling() {
    Hardware.checkKernel("Cooperlake", List.of("avx2", "avx512f"));
    assertThatThrownBy(() -> Hardware.checkKernel("Zen", List.of("avx2", "avx512f")))
        .hasMessageContaining("OPENBLAS_CORETYPE=SkylakeX");
    assertThatThrownBy(() -> Hardware.checkKernel("Prescott", List.of("avx2")))
        .hasMessageContaining("OPENBLAS_CORETYPE=Haswell");
  }

  @Test
  void thePlotOfPresetsTakesEachFirstAccuracyFromTheResults(@TempDir Path docs) throws IOException {
    Path results =
        Files.writeString(
            docs.resolve("results.md"),
            "| `best` | **86.2 ± 0.7** | 87.4 |\n| `hmp-b1` | 68.3 ± 0.6 |\n| `best` | 1.0 ± 0.1 |\n");

    Map<String, Double> accuracies = PresetRows.accuracies(results);
    PresetPlot.write(
        Map.of("best", 1.5, "hmp-b1", 12.0, "unscored", 3.0), accuracies, docs.resolve("plot.png"));

    assertThat(accuracies).isEqualTo(Map.of("best", 86.2, "hmp-b1", 68.3));
    assertThat(ImageIO.read(docs.resolve("plot.png").toFile()).getWidth()).isEqualTo(1000);
  }
}
