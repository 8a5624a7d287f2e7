package dev.ventral.internal.hmp;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Omp;
import dev.ventral.internal.sparse.CodingPass;
import dev.ventral.internal.sparse.SampleRows;
import dev.ventral.internal.sparse.Samples;
import dev.ventral.job.Job;
import dev.ventral.layer.Shards;
import java.util.Iterator;
import java.util.List;

/** A cluster's windows, as the dictionary learner on the driver sees them. */
record ShardedSamples(Shards shards, Scope scope) implements SampleRows {
  /** Codes one worker's windows, for {@link #code}. */
  static Shards.Summary summarize(Iterator<HostArray> rows, Omp coding, Engine engine, Job job) {
    try (Samples samples = new Samples(engine, job);
        CodingPass pass = CodingPass.ofStatistics(samples.scope(), (signals, codes) -> {})) {
      rows.forEachRemaining(samples::add);
      Scope scope = samples.scope();
      samples.code(coding, scope.upload(coding.atoms()), pass);
      return new Shards.Summary(
          read(scope, pass.sums()),
          HostArray.stack(read(scope, pass.errors())).dense().reshape(samples.count(), 1));
    }
  }

  @Override
  public int count() {
    return shards.count();
  }

  @Override
  public int length() {
    return shards.length();
  }

  @Override
  public double energy() {
    return shards.energy();
  }

  @Override
  public Tensor rows(int[] indices) {
    return scope.upload(Samples.asChunk(shards.rows(indices)));
  }

  @Override
  public void code(Omp op, Tensor atoms, CodingPass results) {
    Shards.Summary summary = shards.summarize(List.of(atoms.read(0)));
    results.addSums(summary.sums().stream().map(scope::upload).toList());
    int step = Samples.rowsPerChunk(1);
    for (int from = 0; from < count(); from += step) {
      Array errors = summary.byRow().rows(from, Math.min(count(), from + step));
      results.addErrors(scope.upload(Samples.asChunk(errors)));
    }
  }

  private static List<Array> read(Scope scope, List<Tensor> matrices) {
    return scope.read(matrices).stream().map(items -> items.get(0)).toList();
  }
}
