package dev.ventral.internal.spark;

import dev.ventral.model.Model;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.Set;
import java.util.UUID;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** A model's file on the driver, broadcast once however many stages and queries use it. */
public final class SharedModel implements Serializable {
  private static final long serialVersionUID = 1;
  private static final Set<SparkContext> WATCHED =
      Collections.synchronizedSet(Collections.newSetFromMap(new java.util.WeakHashMap<>()));

  private final String id = UUID.randomUUID().toString();
  private final byte[] file;
  private transient @Nullable Model model;
  private transient @Nullable SparkContext context;
  private transient @Nullable Broadcast<byte[]> broadcast;

  private SharedModel(byte[] file) {
    this.file = file;
  }

  /** Takes a model as the bytes of its file. */
  public static SharedModel of(Model model) {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    try {
      model.save(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new SharedModel(file.toByteArray());
  }

  /** Returns the model. */
  public synchronized Model model() {
    if (model == null) {
      try {
        model = Model.load(new ByteArrayInputStream(file));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return model;
  }

  /** Writes the model's file. */
  public void writeTo(OutputStream out) throws IOException {
    out.write(file);
  }

  /** Returns what tasks need to run the model on an engine. */
  public synchronized Deployment deploy(SparkSession spark, String engine) {
    if (broadcast == null || !spark.sparkContext().equals(context)) {
      context = spark.sparkContext();
      broadcast = JavaSparkContext.fromSparkContext(context).broadcast(file);
      closeEnginesWith(context);
    }
    return new Deployment(id, broadcast, engine);
  }

  /** In local mode the executor is the driver's own process, which outlives it. */
  private static void closeEnginesWith(SparkContext context) {
    if (context.isLocal() && WATCHED.add(context)) {
      context.addSparkListener(
          new SparkListener() {
            @Override
            public void onApplicationEnd(SparkListenerApplicationEnd end) {
              OpenModels.closeIdle(any -> true);
            }
          });
    }
  }
}
