package dev.ventral.internal.jmh;

import dev.ventral.engine.Precision;
import dev.ventral.internal.jmh.timing.CodingBenchmark;
import dev.ventral.internal.jmh.timing.DeviceCeilingBenchmark;
import dev.ventral.internal.jmh.timing.DeviceCeilingBenchmark.Ceiling;
import dev.ventral.internal.jmh.timing.LearningBenchmark;
import dev.ventral.internal.jmh.timing.OperationBenchmark;
import dev.ventral.internal.jmh.timing.PresetBenchmark;
import dev.ventral.internal.jmh.work.Coding;
import dev.ventral.internal.jmh.work.Operation;
import dev.ventral.internal.jmh.work.Preset;
import dev.ventral.internal.jmh.work.Size;
import java.io.IOException;

/** The rows of a card, with the targets of an H100. The slowest come last. */
final class GpuRows {
  private final Request request;
  private final PythonPeers peers;
  private final RowCollector table;
  private final Size size;

  GpuRows(Request request, PythonPeers peers, RowCollector table) {
    this.request = request;
    this.peers = peers;
    this.table = table;
    size = request.size();
  }

  void measure() {
    double sgemm = table.add(ceiling("S: bare SGEMM", "GFLOP/s", Ceiling.PRODUCT)).rate();
    table.measure(
        "Copy on the device, read plus written", work -> ceiling(work, "GB/s", Ceiling.COPY));
    for (Coding coding : Coding.values()) {
      table.measure(coding.label(), work -> coding(coding, sgemm));
    }
    table.measure(
        Preset.MHMP.label(), work -> preset(work, Preset.MHMP, Precision.EXACT).withTarget(800));
    table.measure(
        Preset.MHMP.label() + ", `fast`",
        work -> preset(work, Preset.MHMP, Precision.FAST).withTarget(1400));
    table.measure(
        Preset.HMAX.label(),
        work ->
            preset(work, Preset.HMAX, Precision.EXACT).withTarget(3500).withPeers(peers.hmax()));
    table.measure(Preset.DEFAULT.label(), work -> preset(work, Preset.DEFAULT, Precision.EXACT));
    String published = "MI-KSVD, 1,000,000 × 3,888, 1,000 atoms, with loading";
    table.measure(published, work -> learning(work, Precision.EXACT, 12));
    table.measure(published + ", `fast`", work -> learning(work, Precision.FAST, 6));
  }

  /** Measures each operation, which the table leaves out unless asked, to keep within minutes. */
  void measureOperations() {
    for (Operation operation : Operation.values()) {
      table.measure(
          operation.label(),
          work ->
              new Row(
                  work,
                  "items/s",
                  Operation.items(size) * jmh(OperationBenchmark.class).of(operation).rate(0.5)));
    }
  }

  private Row ceiling(String work, String unit, Ceiling ceiling) {
    return new Row(
        work,
        unit,
        ceiling.billions(size) * jmh(DeviceCeilingBenchmark.class).of(ceiling).rate(0.5));
  }

  private Row coding(Coding coding, double sgemm) throws IOException {
    double rate = coding.signals(size) * jmh(CodingBenchmark.class).of(coding).rate(1);
    Row row = new Row(coding.label(), "signals/s", rate).withPeers(peers.code(coding));
    Double pytorch = row.peers().get(PythonPeers.PYTORCH);
    return switch (coding) {
      case LENGTH_25, LENGTH_100 -> pytorch == null ? row : row.withTarget(5 * pytorch);
      case LENGTH_768, LENGTH_3888 -> row.withTarget(0.75 * sgemm / coding.productGigaflop());
      case SPARSITY_32, SPARSITY_64, EMBEDDINGS -> row;
    };
  }

  private Row preset(String work, Preset preset, Precision precision) {
    return new Row(
        work,
        "images/s",
        preset.images(size) * jmh(PresetBenchmark.class).of(preset).at(precision).rate(3));
  }

  private Row learning(String work, Precision precision, double targetSeconds) {
    int iterations = LearningBenchmark.iterations(size);
    double rate = iterations * jmh(LearningBenchmark.class).at(precision).meanRate(0, 1);
    return new Row(work, "iterations/s", rate).withTarget(iterations / targetSeconds);
  }

  private Jmh jmh(Class<?> benchmark) {
    return new Jmh(request, benchmark, Runtime.getRuntime().availableProcessors());
  }
}
