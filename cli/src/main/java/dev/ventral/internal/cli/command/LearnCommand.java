package dev.ventral.internal.cli.command;

import dev.ventral.dataset.Dataset;
import dev.ventral.job.Job;
import dev.ventral.model.Model;
import dev.ventral.model.Recipe;
import dev.ventral.model.Trainer;
import picocli.CommandLine.Command;

@Command(name = "learn", description = "Learn features alone, with no labels.")
public final class LearnCommand extends FitCommand {
  @Override
  Dataset read(Job job) {
    return data.readUnlabelled(job);
  }

  @Override
  Model fit(Trainer trainer, Recipe recipe, Dataset images) {
    return trainer.learn(recipe, images);
  }
}
