package dev.ventral.internal.jmh.timing;

import dev.ventral.internal.jmh.work.Operation;
import dev.ventral.internal.jmh.work.Size;
import dev.ventral.internal.jmh.work.Workload;
import org.openjdk.jmh.annotations.Param;

/** Each operation. */
public class OperationBenchmark extends ResidentBenchmark {
  @Param public Operation work = Operation.MAT_MUL;

  @Override
  Workload workload(Size size) {
    return work.workload(size);
  }
}
