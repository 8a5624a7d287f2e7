package dev.ventral.internal.jmh;

import dev.ventral.internal.jmh.timing.CodingBenchmark;
import dev.ventral.internal.jmh.timing.IterationBenchmark;
import dev.ventral.internal.jmh.timing.Nd4jBenchmark;
import dev.ventral.internal.jmh.timing.OperationBenchmark;
import dev.ventral.internal.jmh.timing.SgemmBenchmark;
import dev.ventral.internal.jmh.work.Coding;
import dev.ventral.internal.jmh.work.Operation;
import dev.ventral.internal.jmh.work.Preset;
import dev.ventral.internal.jmh.work.Size;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** The rows of a processor, whose targets follow from its SGEMM rate S in the same run. */
final class CpuRows {
  /** The share of OpenBLAS's gain from a second thread that each row should have. */
  private static final double TWO_THREAD_SHARE = 0.9;

  private static final double TIMES_VLFEAT = 3;
  private static final double DEFAULT_SHARE_OF_FAST = 0.8;

  private static final double MHMP_DENSE_GIGAFLOP = 81;
  private static final double HMAX_DENSE_GIGAFLOP = 9.0;

  private static final boolean ND4J_PRESENT =
      CpuRows.class.getResource("/org/nd4j/linalg/cpu/nativecpu/CpuBackend.class") != null;

  private final Request request;
  private final PythonPeers peers;
  private final RowCollector table;
  private final Size size;
  private final int starts;
  private final Map<Object, Measured> measured = new HashMap<>();

  /** A row, and S as it was between the row's starts: a shared machine's speed drifts. */
  private record Measured(Row row, double sgemm) {
    Row withTargetPerSgemm(double factor) {
      return row.withTarget(factor * sgemm);
    }
  }

  /** Times some peers, and gives the rate of each. */
  private interface PeerRates {
    Map<String, Double> measure() throws IOException;

    default Map<String, Double> measureUnchecked() {
      try {
        return measure();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  CpuRows(Request request, PythonPeers peers, RowCollector table, int starts) {
    this.request = request;
    this.peers = peers;
    this.table = table;
    this.starts = starts;
    size = request.size();
  }

  void measure() throws IOException {
    String ceiling = "S: OpenBLAS SGEMM, %s kernel".formatted(Hardware.openBlasKernel());
    Row sgemm = table.add(new Row(ceiling, "GFLOP/s", sgemm(1, 7)).withTwoThreads(sgemm(2, 7)));
    table.expectOfTwoThreads(TWO_THREAD_SHARE * sgemm.twoThreads().orElseThrow() / sgemm.rate());
    coding(Coding.LENGTH_25, 35_000);
    coding(Coding.LENGTH_100, 8_000);
    coding(Coding.LENGTH_768, 0.82 / Coding.LENGTH_768.productGigaflop());
    coding(Coding.LENGTH_3888, 0.88 / Coding.LENGTH_3888.productGigaflop());
    coding(Coding.SPARSITY_32, 280);
    coding(Coding.SPARSITY_64, 45);
    table.measure(Preset.HMP_FAST.label(), work -> preset(Preset.HMP_FAST).row);
    table.measure(
        Preset.DEFAULT.label(),
        work ->
            preset(Preset.DEFAULT)
                .row
                .withTarget(DEFAULT_SHARE_OF_FAST * preset(Preset.HMP_FAST).row.rate()));
    table.measure(
        Preset.MHMP.label(),
        work -> preset(Preset.MHMP).withTargetPerSgemm(1 / (0.4 * MHMP_DENSE_GIGAFLOP)));
    table.measure(
        Preset.HMAX.label(),
        work ->
            preset(Preset.HMAX)
                .withTargetPerSgemm(1 / (0.5 * HMAX_DENSE_GIGAFLOP))
                .withPeers(peers.hmax()));

    table.measure("MI-KSVD, 100,000 × 768, 1,000 atoms", this::learning);
    for (Operation operation : Operation.values()) {
      table.measure(operation.label(), work -> operation(operation));
    }
  }

  /** Returns the signals a second of a row, which is measured if it has not been. */
  double rateOf(Coding coding) {
    return coded(coding).row.rate();
  }

  /** Returns the images a second of a row, likewise. */
  double rateOf(Preset preset) {
    return preset(preset).row.rate();
  }

  private double sgemm(int threads, int calls) {
    return SgemmBenchmark.gigaflop(size)
        * new Jmh(request, SgemmBenchmark.class, threads).unforked().meanRate(0, calls);
  }

  private void coding(Coding coding, double targetPerSgemm) {
    table.measure(coding.label(), work -> coded(coding).withTargetPerSgemm(targetPerSgemm));
  }

  /**
   * Here the peers are nearer to us than the machine's drift, so they take turns with our starts.
   */
  private Measured closeRace(
      String work, String unit, IntToDoubleFunction rateOnThreads, PeerRates others) {
    List<Map<String, Double>> turns = new ArrayList<>();
    IntToDoubleFunction rate =
        threads -> {
          if (threads == 1) {
            turns.add(others.measureUnchecked());
          }
          return rateOnThreads.applyAsDouble(threads);
        };
    Measured ours = onBoth(work, unit, rate);
    Map<String, Double> medians = new LinkedHashMap<>(turns.get(0));
    medians.replaceAll(
        (peer, first) ->
            Row.median(
                turns.stream()
                    .mapToDouble(turn -> Objects.requireNonNull(turn.get(peer)))
                    .toArray()));
    return new Measured(ours.row.withPeers(medians), ours.sgemm);
  }

  private Measured coded(Coding coding) {
    return measured.computeIfAbsent(coding, key -> besidePeers(coding));
  }

  private Measured besidePeers(Coding coding) {
    IntToDoubleFunction rate = threads -> signalsPerSecond(coding, threads);
    PeerRates others = () -> peers.code(coding);
    if (coding == Coding.LENGTH_768 || coding == Coding.LENGTH_3888) {
      return closeRace(coding.label(), "signals/s", rate, others);
    }
    Measured ours = onBoth(coding.label(), "signals/s", rate);
    return new Measured(ours.row.withPeers(others.measureUnchecked()), ours.sgemm);
  }

  private double signalsPerSecond(Coding coding, int threads) {
    return coding.signals(size)
        * new Jmh(request, CodingBenchmark.class, threads).of(coding).rate(1.5);
  }

  private Measured preset(Preset preset) {
    return measured.computeIfAbsent(
        preset,
        key ->
            onBoth(
                preset.label(),
                "images/s",
                threads -> PresetRows.imagesPerSecond(request, preset, threads)));
  }

  private Row learning(String work) {
    double passes = rateOf(Coding.LENGTH_768) / IterationBenchmark.samples(size);
    IntToDoubleFunction rate =
        threads -> new Jmh(request, IterationBenchmark.class, threads).meanRate(2, 3);
    return new Row(work, "iterations/s", rate.applyAsDouble(1))
        .withTwoThreads(rate.applyAsDouble(2))
        .withTarget(passes / 1.25);
  }

  private Row operation(Operation operation) throws IOException {
    IntToDoubleFunction rate =
        threads -> new Jmh(request, OperationBenchmark.class, threads).of(operation).rate(1.2);
    return switch (operation) {
      case MAT_MUL ->
          closeRace(operation.label(), "calls/s", rate, () -> nd4j(operation))
              .withTargetPerSgemm(0.9 / (2e-9 * Math.pow(size.extent(1024), 3)));
      case BINARY, SCALAR, CONCAT, FLATTEN ->
          closeRace(operation.label(), "calls/s", rate, () -> nd4j(operation)).row;
      case DENSE_SIFT, FISHER_VECTOR -> besideVlFeat(operation, rate);
      default ->
          new Row(operation.label(), "calls/s", rate.applyAsDouble(1)).withPeers(nd4j(operation));
    };
  }

  private Map<String, Double> nd4j(Operation operation) {
    return operation.isGeneral() && ND4J_PRESENT
        ? Map.of(
            "ND4J", new Jmh(request, Nd4jBenchmark.class, 1).of(operation).unforked().rate(0.5))
        : Map.of();
  }

  private Row besideVlFeat(Operation operation, IntToDoubleFunction rate) throws IOException {
    double[] rates =
        IntStream.range(0, starts).mapToDouble(start -> rate.applyAsDouble(1)).toArray();
    Map<String, Double> peer = peers.vlFeat(operation);
    Row row = Row.ofStarts(operation.label(), "calls/s", rates).withPeers(peer);
    return peer.isEmpty() ? row : row.withTarget(TIMES_VLFEAT * Collections.max(peer.values()));
  }

  /** Starts a JVM several times on one thread, and once on two. */
  private Measured onBoth(String work, String unit, IntToDoubleFunction rateOnThreads) {
    double[] rates = new double[starts];
    double[] ceilings = new double[starts];
    for (int start = 0; start < starts; start++) {
      rates[start] = rateOnThreads.applyAsDouble(1);
      ceilings[start] = sgemm(1, 2);
    }
    return new Measured(
        Row.ofStarts(work, unit, rates).withTwoThreads(rateOnThreads.applyAsDouble(2)),
        Row.median(ceilings));
  }
}
