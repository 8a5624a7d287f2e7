package dev.ventral.job;

/** Hears how a job is going, on the thread that started the job or consumes its results. */
public interface Listener {
  /** Called when a stage starts and after each of its steps. */
  default void progress(Progress progress) {}

  /** Called once for each image that is left out. By default this logs a warning. */
  default void skipped(Skipped skipped) {
    System.getLogger("dev.ventral")
        .log(System.Logger.Level.WARNING, "skipped {0}: {1}", skipped.path(), skipped.reason());
  }
}
