package dev.ventral.testing;

import dev.ventral.job.Listener;
import dev.ventral.job.Progress;
import dev.ventral.job.Skipped;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Keeps what a job reports. */
public final class Recorder implements Listener {
  public final List<Progress> progress = new CopyOnWriteArrayList<>();
  public final List<Skipped> skipped = new CopyOnWriteArrayList<>();

  @Override
  public void progress(Progress step) {
    progress.add(step);
  }

  @Override
  public void skipped(Skipped image) {
    skipped.add(image);
  }

  /** Returns the counts of finished steps that a stage reported. */
  public List<Long> steps(String stage) {
    return progress.stream()
        .filter(step -> step.stage().equals(stage))
        .map(Progress::done)
        .toList();
  }
}
