package dev.ventral.internal.jmh.timing;

import dev.ventral.internal.jmh.work.Pictures;
import dev.ventral.internal.jmh.work.Preset;
import dev.ventral.job.Job;
import dev.ventral.model.Features;
import dev.ventral.model.Predictor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

/** A whole preset through the public API, from JPEG bytes to feature vectors on the host. */
@State(org.openjdk.jmh.annotations.Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH calls the set-up.
public class PresetBenchmark {
  @Param public Preset work = Preset.HMP_FAST;

  private Pictures pictures;
  private Predictor predictor;
  private int images;

  @Setup
  public void open(Conditions conditions) throws IOException {
    pictures = work.pictures(conditions.images);
    images = work.images(conditions.size);
    Job job = conditions.job().withStrict(true);
    predictor = work.model(conditions.size, pictures, job, Path.of(conditions.models)).open(job);
    WarmUp.untilCompiled(conditions.size, () -> extract(features -> {}));
  }

  @Benchmark
  public void run(Blackhole sink) {
    extract(sink::consume);
  }

  private void extract(Consumer<Features> sink) {
    try (Stream<Features> features = predictor.features(pictures.stream(images))) {
      features.forEach(sink);
    }
  }

  @TearDown
  public void close() {
    predictor.close();
  }
}
