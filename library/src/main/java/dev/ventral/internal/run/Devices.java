package dev.ventral.internal.run;

import dev.ventral.engine.EngineException;
import dev.ventral.engine.Scope;
import dev.ventral.internal.graph.Node;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Training;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** Runs batches on a network's engines, halving a batch for which memory runs out. */
final class Devices {
  /** Enough scopes on one accelerator to overlap upload, work and download. */
  private static final int SCOPES_PER_ACCELERATOR = 3;

  private final Network network;
  private final int threads;
  private final List<Semaphore> scopes;
  private final int slots;
  private final AtomicInteger largestBatch = new AtomicInteger(Integer.MAX_VALUE);

  Devices(Network network, int threads) {
    this.network = network;
    this.threads = threads;
    this.slots = isAccelerator() ? SCOPES_PER_ACCELERATOR : threads;
    this.scopes = network.engines().stream().map(engine -> new Semaphore(slots, true)).toList();
  }

  /** Returns how many threads keep every device busy. */
  int workers() {
    return Math.max(threads, slots * scopes.size());
  }

  int preferredBatch() {
    return network.engines().get(0).preferredBatch();
  }

  /** Runs a batch on the device whose turn it is, and returns what the visitor takes from it. */
  <T> List<T> run(
      long turn,
      List<Result<LayerOutputs>> batch,
      List<String> targets,
      Training.Visitor<T> visitor) {
    int device = (int) (turn % scopes.size());
    if (batch.size() <= largestBatch.get()) {
      try {
        return attempt(device, 1, batch, targets, visitor);
      } catch (EngineException.OutOfMemory | OutOfMemoryError e) {
        largestBatch.accumulateAndGet((batch.size() + 1) / 2, Math::min);
      }
    }
    if (batch.size() == 1) {
      return alone(device, batch, targets, visitor);
    }
    int half = (batch.size() + 1) / 2;
    List<T> results = new ArrayList<>(run(turn, batch.subList(0, half), targets, visitor));
    results.addAll(run(turn, batch.subList(half, batch.size()), targets, visitor));
    return results;
  }

  /** Tries one image for the last time, with nothing else on its device. */
  private <T> List<T> alone(
      int device,
      List<Result<LayerOutputs>> batch,
      List<String> targets,
      Training.Visitor<T> visitor) {
    try {
      return attempt(device, slots, batch, targets, visitor);
    } catch (EngineException.OutOfMemory | OutOfMemoryError e) {
      String cause =
          e instanceof OutOfMemoryError
              ? "it needs more than the heap's %d MB, which -Xmx raises"
                  .formatted(Runtime.getRuntime().maxMemory() >> 20)
              : String.valueOf(e.getMessage());
      throw new EngineException.OutOfMemory(
          "%s does not fit in memory on its own (%s); a smaller input.size needs less"
              .formatted(batch.get(0).name(), cause));
    }
  }

  private <T> List<T> attempt(
      int device,
      int permits,
      List<Result<LayerOutputs>> batch,
      List<String> targets,
      Training.Visitor<T> visitor) {
    scopes.get(device).acquireUninterruptibly(permits);
    try (Scope scope = network.engines().get(device).newScope()) {
      List<Parts> outputs =
          network.evaluate(device, scope, batch.stream().map(Result::value).toList(), targets);
      return visitor.visit(scope, outputs, (int) batch.get(0).index());
    } catch (Node.LayerComplaint e) {
      throw batch.size() > 1
          ? e
          : new Node.LayerComplaint(
              "%s (working on %s)".formatted(e.getMessage(), batch.get(0).name()), e);
    } finally {
      scopes.get(device).release(permits);
    }
  }

  private boolean isAccelerator() {
    return preferredBatch() > 1;
  }
}
