package dev.ventral.internal.cli.command;

import dev.ventral.dataset.Dataset;
import dev.ventral.model.Model;
import dev.ventral.model.Recipe;
import dev.ventral.model.Trainer;
import picocli.CommandLine.Command;

@Command(name = "train", description = "Learn features and a classifier from labelled images.")
public final class TrainCommand extends FitCommand {
  @Override
  Model fit(Trainer trainer, Recipe recipe, Dataset images) {
    return trainer.train(recipe, images);
  }
}
