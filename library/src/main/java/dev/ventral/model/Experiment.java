package dev.ventral.model;

import dev.ventral.internal.service.Services;
import dev.ventral.job.Job;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** A published experiment that can be run again. With a cache, a stopped run resumes. */
public interface Experiment {
  /** Returns every experiment on the class path, by name. */
  static List<Experiment> all() {
    return Services.load(Experiment.class).stream()
        .sorted(Comparator.comparing(Experiment::name))
        .toList();
  }

  /** Returns the experiment with a name, or says which there are. */
  static Experiment named(String name) {
    List<Experiment> all = all();
    return all.stream()
        .filter(experiment -> experiment.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "there is no experiment '%s'; choose one of %s"
                        .formatted(
                            name,
                            all.stream().map(Experiment::name).collect(Collectors.joining(", ")))));
  }

  /** Returns the name that users ask for. */
  String name();

  /** Describes the experiment in one line. */
  String description();

  /** Declares the settings, among them those that give the published size. */
  List<Setting<?>> settings();

  /** Runs the experiment on a data set in its official layout. */
  Findings run(Path data, Settings settings, Job job) throws IOException;
}
