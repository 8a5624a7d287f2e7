package dev.ventral.internal.jmh.work;

import dev.ventral.engine.Array;
import dev.ventral.engine.op.Omp;
import java.util.List;

/** The shapes at which OMP is timed. Signals are noise, so that none stops early. */
public enum Coding {
  LENGTH_25(25, 75, 5, 200_000, 4_000_000),
  LENGTH_100(100, 300, 5, 50_000, 1_000_000),
  LENGTH_768(768, 1000, 5, 10_000, 200_000),
  LENGTH_3888(3888, 1000, 5, 3_000, 50_000),
  SPARSITY_32(256, 1024, 32, 4_000, 100_000),
  SPARSITY_64(512, 2048, 64, 800, 20_000),
  EMBEDDINGS(768, 16_384, 32, 2_000, 20_000);

  private final int length;
  private final int atoms;
  private final int sparsity;
  private final int onCpu;
  private final int onGpu;

  Coding(int length, int atoms, int sparsity, int onCpu, int onGpu) {
    this.length = length;
    this.atoms = atoms;
    this.sparsity = sparsity;
    this.onCpu = onCpu;
    this.onGpu = onGpu;
  }

  public String label() {
    return "OMP %d, %d, %d".formatted(length, atoms, sparsity);
  }

  /** Returns the signals of one timed call. */
  public int signals(Size size) {
    return size.pick(40, onCpu, onGpu);
  }

  /** Returns the billions of operations that one signal's correlations take. */
  public double productGigaflop() {
    return 2e-9 * length * atoms;
  }

  public Omp op(Size size) {
    Array dictionary = new Noise(1).unitRows(size.extent(atoms), size.extent(length));
    return Omp.ofRows(dictionary, size == Size.SMOKE ? 3 : sparsity);
  }

  public Workload workload(Size size, int signals) {
    return new Workload(op(size), List.of(new Noise(2).signed(signals, size.extent(length))), 1);
  }
}
