package dev.ventral.internal.spark;

import dev.ventral.model.Model;
import dev.ventral.model.Predictor;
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
  /** Returns this executor's predictor for the task's GPUs. It stays open until the task ends. */
  Predictor lease() {
    TaskContext task = TaskContext.get();
    var gpus = task.resourcesJMap().get("gpu");
    Placement placement =
        Placement.of(engine, gpus == null ? List.of() : List.of(gpus.addresses()));
    OpenModels.Key key = new OpenModels.Key(id, placement);
    Predictor predictor = OpenModels.acquire(key, () -> open(placement));
    atEndOfTask(() -> OpenModels.release(key));
    return predictor;
  }

  /** Runs an action when the task ends, for whatever reason. Later ones run first. */
  static void atEndOfTask(Runnable action) {
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> action.run());
  }

  private Predictor open(Placement placement) {
    try {
      Model model = Model.load(new ByteArrayInputStream(file.value()));
      int cores =
          Placement.cores(SparkEnv.get().conf(), Runtime.getRuntime().availableProcessors());
      return model.open(placement.job(model.seed()).withThreads(cores));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
