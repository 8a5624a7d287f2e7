package dev.ventral.internal.cli.command;

import dev.ventral.dataset.Benchmarks;
import dev.ventral.model.Experiment;
import dev.ventral.model.Recipe;
import java.util.Iterator;
import java.util.List;

/**
 * The values that help and shell completion offer. The completion script keeps them under a flag's
 * label, so each of these flags needs its own.
 */
final class CompletionNames {
  private CompletionNames() {}

  static final class Presets implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Recipe.presets().iterator();
    }
  }

  static final class Engines implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return List.of("auto", "cuda", "cpu", "reference").iterator();
    }
  }

  static final class Classifiers implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Recipe.classifiers().iterator();
    }
  }

  static final class Experiments implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Experiment.all().stream().map(Experiment::name).iterator();
    }
  }

  static final class Downloads implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Benchmarks.names().iterator();
    }
  }
}
