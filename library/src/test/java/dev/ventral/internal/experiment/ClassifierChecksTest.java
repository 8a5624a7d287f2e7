package dev.ventral.internal.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.job.Job;
import dev.ventral.layer.Settings;
import dev.ventral.model.Findings;
import dev.ventral.testing.Gratings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClassifierChecksTest {
  @Test
  void easyClassesOfUnequalSizePassEveryCheck(@TempDir Path cache) throws IOException {
    ClassifierChecks checks = new ClassifierChecks();
    Settings settings =
        Settings.of(
            checks.name(), checks.settings(), Map.of("train", "8,16", "test", 6, "trials", 2));
    Findings findings =
        checks.run(
            Gratings.TINY, Gratings.dataset(0, 22), settings, Job.defaults().withCache(cache));

    Map<String, Double> measured =
        findings.tables().stream()
            .flatMap(table -> table.rows().stream())
            .collect(Collectors.toMap(Findings.Row::name, Findings.Row::measured));
    assertThat(measured)
        .containsEntry("held out", 100.0)
        .containsEntry("cross-validated", 100.0)
        .containsEntry("black, gray and noise frames answered (%)", 0.0)
        .containsEntry("wrong among as many top suspects (%)", 100.0);
    assertThat(measured.get("unequal classes")).isGreaterThan(95);
    assertThat(measured.get("test images answered (%)")).isGreaterThan(50);
  }
}
