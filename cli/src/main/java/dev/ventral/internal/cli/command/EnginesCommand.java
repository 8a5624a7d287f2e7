package dev.ventral.internal.cli.command;

import dev.ventral.engine.Availability;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineException;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.EngineProvider;
import dev.ventral.engine.Engines;
import dev.ventral.internal.cli.terminal.Console;
import dev.ventral.internal.cli.terminal.Json;
import dev.ventral.job.Job;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "engines",
    description = "List the engines and their devices, and say why one cannot start.")
public final class EnginesCommand extends Subcommand {
  @Option(
      names = "--check",
      order = 0,
      description = "Run a small pipeline on each available device, and compare it with reference.")
  boolean check;

  @Mixin final EngineFlags flags = new EngineFlags();

  @Override
  public void run(Console console) {
    Job job = flags.job(console);
    EngineCheck checker = check ? new EngineCheck(job) : null;
    List<Json> engines = new ArrayList<>();
    List<String> failed = new ArrayList<>();
    StringBuilder text = new StringBuilder();
    for (EngineProvider provider : Engines.providers()) {
      String name = provider.name();
      Availability availability = provider.probe();
      Json engine =
          new Json()
              .put("name", name)
              .put("available", availability.available())
              .put("reason", availability.reason())
              .put("devices", availability.devices());
      engines.add(engine);
      String state =
          name.equals(job.engine())
              ? "selected"
              : availability.available() ? "available" : "not available";
      text.append("%s: %s\n  %s\n".formatted(name, state, availability.reason()));
      List<EngineCheck.Verdict> verdicts = new ArrayList<>();
      List<String> details = new ArrayList<>();
      for (int device = 0; device < availability.devices().size(); device++) {
        text.append("  device %d: %s\n".formatted(device, availability.devices().get(device)));
        String detail = describe(provider, device);
        details.add(detail);
        text.append(detail.isEmpty() ? "" : "    " + detail + "\n");
        if (checker != null && !name.equals(EngineCheck.REFERENCE)) {
          EngineCheck.Verdict verdict = checker.check(name, device);
          verdicts.add(verdict);
          text.append(
              "    check %s: %s\n"
                  .formatted(verdict.passed() ? "passed" : "FAILED", verdict.detail()));
        }
      }
      engine.put("details", details);
      if (!verdicts.isEmpty()) {
        engine.put("checks", verdicts);
      }
      if (!verdicts.stream().allMatch(EngineCheck.Verdict::passed)) {
        failed.add(name);
      }
    }
    answer(
        console, new Json().put("selected", job.engine()).put("engines", engines), text.toString());
    if (!failed.isEmpty()) {
      throw new EngineException(
          "the check failed on %s; choose another engine with --engine"
              .formatted(String.join(" and ", failed)));
    }
  }

  /** Opens the engine, since a library that is installed may still fail to start on a device. */
  private static String describe(EngineProvider provider, int device) {
    try (Engine engine = provider.open(EngineOptions.defaults().withDevice(device))) {
      return engine.description();
    } catch (EngineException e) {
      return "cannot be opened: " + e.getMessage();
    }
  }
}
