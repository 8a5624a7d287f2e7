package dev.ventral.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.engine.EngineException;
import dev.ventral.internal.graph.Graph;
import dev.ventral.job.Job;
import dev.ventral.testing.ScarceEngine;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DevicesTest {
  private static final List<Result<LayerOutputs>> BATCH =
      Collections.nCopies(
          8, new Result<>(0, "image", "", ImageIdentity.UNKNOWN, new LayerOutputs(Map.of())));

  /** Returns how many passes a batch took. */
  private static int passes(Devices devices, int device, AtomicInteger failuresLeft) {
    return devices
        .run(
            device,
            BATCH,
            pass -> {
              if (failuresLeft.getAndDecrement() > 0) {
                throw new EngineException.OutOfMemory("another program holds the memory");
              }
              return List.of(pass);
            })
        .size();
  }

  @Test
  void aShortageShrinksBatchesOnlyOnItsDeviceAndOnlyForAWhile() {
    Job job = Job.defaults().withEngine(ScarceEngine.NAME).withAllDevices();
    try (Network network =
        new Network(
            Graph.of(Map.of("input", Map.of("type", "input"))), Map.of(), job.openEngines())) {
      Devices devices = new Devices(network, 1);
      AtomicInteger failures = new AtomicInteger(2);
      assertThat(passes(devices, 0, failures)).isEqualTo(4);
      assertThat(passes(devices, 1, failures)).isEqualTo(1);
      assertThat(IntStream.range(0, 20).map(batch -> passes(devices, 0, failures)).toArray())
          .startsWith(4)
          .endsWith(1);
    }
  }
}
