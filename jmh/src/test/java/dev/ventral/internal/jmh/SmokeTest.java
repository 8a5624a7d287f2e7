package dev.ventral.internal.jmh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.internal.jmh.work.Operation;
import dev.ventral.internal.jmh.work.Preset;
import dev.ventral.internal.jmh.work.Size;
import dev.ventral.model.Recipe;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs every benchmark once at a tiny size. Nothing here judges speed. */
class SmokeTest {
  private static final String NO_PYTHON = "no-such-python";

  @TempDir Path folder;

  @Test
  void theCommandWritesEveryRowAndAPlotButLeavesTheDocsAlone() throws IOException {
    Path page = Files.writeString(folder.resolve("page.md"), "<!-- cpu -->\n<!-- /cpu -->\n");

    boolean complete =
        new Main()
            .run(
                "--smoke",
                "--python",
                NO_PYTHON,
                "--out",
                folder.toString(),
                "--docs",
                page.toString());

    assertThat(complete).isTrue();
    assertThat(folder.resolve("cpu.md"))
        .content(StandardCharsets.UTF_8)
        .contains(
            "not a measurement",
            "none could run",
            "OpenBLAS SGEMM",
            "OMP 3888",
            "`mhmp`",
            "`hmax`",
            "MI-KSVD")
        .contains(Stream.of(Operation.values()).map(Operation::label).toList());
    assertThat(ImageIO.read(folder.resolve("cpu.png").toFile()).getWidth()).isEqualTo(1000);
    assertThat(page).hasContent("<!-- cpu -->\n<!-- /cpu -->\n");
    assertThat(folder).isDirectoryNotContaining("glob:**/scratch*");
  }

  @Test
  void theRowsOfACardRunOnAnyEngine() throws IOException {
    Request request = new Request("cpu", Size.SMOKE, "", NO_PYTHON, folder);
    RowCollector table = new RowCollector(Pattern.compile(""), false);

    new GpuRows(request, new PythonPeers(request), table).measure();

    assertThat(table.complete()).isTrue();
    assertThat(table.rows()).hasSize(15).allMatch(row -> row.rate() > 0);
  }

  @Test
  void largeWorkReportsItsCost() throws IOException {
    Request request = new Request("cpu", Size.SMOKE, "", NO_PYTHON, folder);
    assertThat(Scale.measure(request, Pattern.compile("OMP"))).containsPattern("-Xmx3g` \\| [0-9]");
  }

  @Test
  void everyPresetThatShipsIsTimed() {
    assertThat(Preset.onPhotos())
        .map(Preset::recipe)
        .containsExactlyInAnyOrderElementsOf(Recipe.presets());
    Request request = new Request("cpu", Size.SMOKE, "", NO_PYTHON, folder);
    assertThat(PresetRows.measure(request, Pattern.compile("^sift2$")).markdown())
        .containsPattern("`sift2` \\| [0-9]");
  }
}
