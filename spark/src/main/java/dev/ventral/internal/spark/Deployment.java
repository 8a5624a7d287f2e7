package dev.ventral.internal.spark;

import dev.ventral.internal.model.ModelFile;
import dev.ventral.internal.model.ModelStream;
import dev.ventral.internal.run.Runner;
import dev.ventral.job.Job;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.TaskCompletionListener;

/** A broadcast model and the engine that is to run it. Small, so it travels with every task. */
public record Deployment(String id, Broadcast<byte[]> file, String engine) implements Serializable {
  /** Returns this executor's runner for the task's GPUs. It stays open until the task ends. */
  OpenRunners.Opened lease() {
    TaskContext task = TaskContext.get();
    var gpus = task.resourcesJMap().get("gpu");
    Placement placement =
        Placement.of(engine, gpus == null ? List.of() : List.of(gpus.addresses()));
    OpenRunners.Opened opened =
        OpenRunners.acquire(new OpenRunners.Key(id, placement), () -> open(placement));
    atEndOfTask(() -> OpenRunners.release(opened));
    return opened;
  }

  /** Runs an action when the task ends, for whatever reason. Later ones run first. */
  static void atEndOfTask(Runnable action) {
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> action.run());
  }

  private OpenRunners.Opened open(Placement placement) {
    int cores =
        SparkEnv.get()
            .conf()
            .getInt("spark.executor.cores", Runtime.getRuntime().availableProcessors());
    try {
      ModelFile.Contents model = ModelStream.read(new ByteArrayInputStream(file.value()));
      Job job = placement.job(model.seed()).withThreads(cores);
      return new OpenRunners.Opened(
          new Runner(model.graph(), model.learned(), job), model.labels());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
