package dev.ventral.internal.cli;

import dev.ventral.engine.Array;
import dev.ventral.job.Job;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import dev.ventral.model.Experiment;
import dev.ventral.model.Findings;
import java.nio.file.Path;
import java.util.List;

/** An experiment that measures its own setting, and has every kind of finding. */
public final class EchoExperiment implements Experiment {
  static final String MARKUP = "</script><img src=x onerror=\"document.title='run'\">";
  private static final Setting<Double> VALUE =
      Setting.number("value", 80, 0, 100, "what to report");
  private static final Setting<Boolean> FAIL = Setting.flag("fail", false, "whether to throw");

  @Override
  public String name() {
    return "echo";
  }

  @Override
  public String description() {
    return "Reports its setting.";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(VALUE, FAIL);
  }

  @Override
  public Findings run(Path data, Settings settings, Job job) {
    if (settings.get(FAIL)) {
      throw new IllegalStateException("as asked");
    }
    System.getLogger("dev.ventral.echo").log(System.Logger.Level.WARNING, "two\n  lines");
    return new Findings(
        List.of(
            new Findings.Table(
                "Accuracy",
                List.of(
                    new Findings.Row("all", settings.get(VALUE), 0.54, 82.5, 83.1),
                    new Findings.Row(MARKUP, null, null, 86.5))),
            new Findings.Table(
                "Mixed units",
                List.of(
                    new Findings.Row("learned", 0.12345, null, 0.118),
                    new Findings.Row("seconds", 60.0, null, 6000.0)))),
        List.of(
            new Findings.Chart(
                "Error",
                "iteration",
                "error",
                List.of(new Findings.Series(MARKUP, List.of(1.0, 2.0), List.of(0.5, 0.4))))),
        List.of(
            new Findings.Tiles(
                "Atoms", Array.ofRows(new float[] {1, 0, 0, -1}).reshape(1, 2, 2, 1))),
        List.of("Smaller than published."));
  }
}
