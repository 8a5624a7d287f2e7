package dev.ventral.internal.jmh.timing;

import dev.ventral.engine.Precision;
import dev.ventral.internal.jmh.work.Size;
import dev.ventral.job.Job;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.State;

/** The parameters that every benchmark shares. */
@State(org.openjdk.jmh.annotations.Scope.Benchmark)
public class Conditions {
  @Param("cpu")
  public String engine = "cpu";

  @Param("1")
  public int threads;

  @Param("EXACT")
  public Precision precision = Precision.EXACT;

  @Param("CPU")
  public Size size = Size.CPU;

  /** A folder of photos, or nothing for drawn pictures. */
  @Param("")
  public String images = "";

  /** Where learned models are kept between trials. */
  @Param("target/benchmark/models")
  public String models = "";

  Job job() {
    return Job.defaults().withEngine(engine).withThreads(threads).withPrecision(precision);
  }
}
