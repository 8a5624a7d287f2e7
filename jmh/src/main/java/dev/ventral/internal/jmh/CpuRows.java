package dev.ventral.internal.jmh;

import dev.ventral.internal.jmh.timing.CodingBenchmark;
import dev.ventral.internal.jmh.timing.IterationBenchmark;
import dev.ventral.internal.jmh.timing.Nd4jBenchmark;
import dev.ventral.internal.jmh.timing.OperationBenchmark;
import dev.ventral.internal.jmh.timing.PresetBenchmark;
import dev.ventral.internal.jmh.timing.SgemmBenchmark;
import dev.ventral.internal.jmh.work.Coding;
import dev.ventral.internal.jmh.work.Operation;
import dev.ventral.internal.jmh.work.Preset;
import dev.ventral.internal.jmh.work.Size;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The rows of a processor, whose targets follow from its SGEMM rate S in the same run. */
final class CpuRows {
  static final double TWO_THREAD_TARGET = 1.8;

  private static final double MHMP_DENSE_GIGAFLOP = 81;
  private static final double HMAX_DENSE_GIGAFLOP = 9.0;

  private static final boolean ND4J_PRESENT =
      CpuRows.class.getResource("/org/nd4j/linalg/cpu/nativecpu/CpuBackend.class") != null;

  private final Request request;
  private final PythonPeers peers;
  private final RowCollector table;
  private final Size size;
  private final Map<Coding, Row> coded = new EnumMap<>(Coding.class);

  CpuRows(Request request, PythonPeers peers, RowCollector table) {
    this.request = request;
    this.peers = peers;
    this.table = table;
    size = request.size();
  }

  void measure() throws IOException {
    String ceiling = "S: OpenBLAS SGEMM, %s kernel".formatted(Hardware.openBlasKernel());
    double sgemm =
        table
            .add(
                onBoth(
                    ceiling,
                    "GFLOP/s",
                    SgemmBenchmark.class,
                    jmh -> SgemmBenchmark.gigaflop(size) * jmh.rate(1.5)))
            .rate();
    coding(Coding.LENGTH_25, 35_000 * sgemm);
    coding(Coding.LENGTH_100, 7_000 * sgemm);
    for (Coding coding : List.of(Coding.LENGTH_768, Coding.LENGTH_3888)) {
      coding(coding, 0.75 * sgemm / coding.productGigaflop());
    }
    coding(Coding.SPARSITY_32, 280 * sgemm);
    coding(Coding.SPARSITY_64, 45 * sgemm);
    table.measure(
        Preset.MHMP.label(),
        work -> preset(Preset.MHMP).withTarget(sgemm / (0.5 * MHMP_DENSE_GIGAFLOP)));
    table.measure(
        Preset.HMAX.label(),
        work ->
            preset(Preset.HMAX)
                .withTarget(sgemm / (0.6 * HMAX_DENSE_GIGAFLOP))
                .withPeers(peers.hmax()));
    table.measure("MI-KSVD, 100,000 × 768, 1,000 atoms", this::learning);
    for (Preset preset : List.of(Preset.DEFAULT, Preset.HMP_FAST, Preset.TEXTURE)) {
      table.measure(preset.label(), work -> preset(preset));
    }
    for (Operation operation : Operation.values()) {
      table.measure(operation.label(), work -> operation(operation));
    }
  }

  private void coding(Coding coding, double target) {
    table.measure(
        coding.label(), work -> coded(coding).withTarget(target).withPeers(peers.code(coding)));
  }

  private Row coded(Coding coding) {
    return coded.computeIfAbsent(
        coding,
        key ->
            onBoth(
                coding.label(),
                "signals/s",
                CodingBenchmark.class,
                jmh -> coding.signals(size) * jmh.of(coding).rate(1.8)));
  }

  private Row preset(Preset preset) {
    return onBoth(
        preset.label(),
        "images/s",
        PresetBenchmark.class,
        jmh -> preset.images(size) * jmh.of(preset).rate(3));
  }

  private Row learning(String work) {
    double passes = coded(Coding.LENGTH_768).rate() / IterationBenchmark.samples(size);
    return onBoth(work, "iterations/s", IterationBenchmark.class, jmh -> jmh.meanRate(2, 3))
        .withTarget(passes / 1.25);
  }

  private Row operation(Operation operation) {
    Row row =
        new Row(
            operation.label(),
            "calls/s",
            new Jmh(request, OperationBenchmark.class, 1).of(operation).rate(0.8));
    return operation.isGeneral() && ND4J_PRESENT
        ? row.withPeers(
            Map.of(
                "ND4J",
                new Jmh(request, Nd4jBenchmark.class, 1).of(operation).unforked().rate(0.5)))
        : row;
  }

  private Row onBoth(String work, String unit, Class<?> benchmark, ToDoubleFunction<Jmh> rate) {
    return new Row(work, unit, rate.applyAsDouble(new Jmh(request, benchmark, 1)))
        .withTwoThreads(rate.applyAsDouble(new Jmh(request, benchmark, 2)));
  }
}
