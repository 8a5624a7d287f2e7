package dev.ventral.internal.run;

import dev.ventral.engine.EngineException;
import dev.ventral.engine.Scope;
import dev.ventral.internal.graph.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Runs batches on a network's engines, halving a batch for which memory runs out. */
final class Devices {
  private final Network network;
  private final int threads;
  private final int slots;
  private final List<Device> devices;

  private record Device(int number, Semaphore scopes, BatchLimit limit) {}

  Devices(Network network, int threads) {
    this.network = network;
    this.threads = threads;
    this.slots = network.engines().get(0).concurrentScopes().orElse(threads);
    this.devices =
        IntStream.range(0, network.engines().size())
            .mapToObj(number -> new Device(number, new Semaphore(slots, true), new BatchLimit()))
            .toList();
  }

  /** Returns how many threads keep every device busy. */
  int workers() {
    return Math.max(threads, slots * devices.size());
  }

  int preferredBatch() {
    return network.engines().get(0).preferredBatch();
  }

  /**
   * Runs a batch on the device whose turn it is, and returns what a reader takes from each image.
   */
  <T> List<T> run(long turn, List<Result<LayerOutputs>> batch, Function<Pass, List<T>> reader) {
    Device device = devices.get((int) (turn % devices.size()));
    if (device.limit.allows(batch.size())) {
      try {
        List<T> results = attempt(device, 1, batch, reader);
        device.limit.succeeded();
        return results;
      } catch (EngineException.OutOfMemory | OutOfMemoryError e) {
        device.limit.failed(batch.size());
      }
    }
    if (batch.size() == 1) {
      return alone(device, batch, reader);
    }
    int half = (batch.size() + 1) / 2;
    List<T> results = new ArrayList<>(run(turn, batch.subList(0, half), reader));
    results.addAll(run(turn, batch.subList(half, batch.size()), reader));
    return results;
  }

  /** Tries one image for the last time, with nothing else on its device. */
  private <T> List<T> alone(
      Device device, List<Result<LayerOutputs>> batch, Function<Pass, List<T>> reader) {
    try {
      return attempt(device, slots, batch, reader);
    } catch (EngineException.OutOfMemory | OutOfMemoryError e) {
      String cause =
          e instanceof OutOfMemoryError
              ? "the Java heap is full; raise it with -Xmx in JAVA_OPTS"
              : String.valueOf(e.getMessage());
      throw new EngineException.OutOfMemory(
          "%s does not fit in memory on its own (%s); a smaller input.size needs less"
              .formatted(batch.get(0).name(), cause));
    }
  }

  private <T> List<T> attempt(
      Device device,
      int permits,
      List<Result<LayerOutputs>> batch,
      Function<Pass, List<T>> reader) {
    device.scopes.acquireUninterruptibly(permits);
    try (Scope scope = network.engines().get(device.number).newScope()) {
      return reader.apply(new Pass(network, device.number, scope, batch));
    } catch (Node.LayerComplaint e) {
      throw batch.size() > 1
          ? e
          : new Node.LayerComplaint(
              "%s (working on %s)".formatted(e.getMessage(), batch.get(0).name()), e);
    } finally {
      device.scopes.release(permits);
    }
  }
}
