package dev.ventral.internal.jmh.timing;

import dev.ventral.internal.jmh.work.Coding;
import dev.ventral.internal.jmh.work.Size;
import dev.ventral.internal.jmh.work.Workload;
import org.openjdk.jmh.annotations.Param;

/** OMP on a matrix of signals, correlations included. */
public class CodingBenchmark extends ResidentBenchmark {
  @Param public Coding work = Coding.LENGTH_25;

  @Override
  Workload workload(Size size) {
    return work.workload(size, work.signals(size));
  }
}
