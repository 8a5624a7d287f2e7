package dev.ventral.internal.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineException;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.Engines;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.internal.cuda.Emulator.Setting;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** When the pool goes to the driver, on a device whose budget is 896 KiB. */
@ExtendWith(Emulator.class)
class MemoryPoolTest {
  private Engine engine;

  @BeforeEach
  void open() {
    Setting.MEMORY_KIB.set(1024);
    engine = Engines.open("cuda", EngineOptions.defaults());
  }

  @AfterEach
  void close() {
    engine.close();
  }

  @Test
  void anIdleBlockServesDownToHalfItsSize() {
    hold(128);
    assertThat(hold(64)).doesNotContainKey("allocations");
    assertThat(hold(56)).containsEntry("allocations", 1L);
  }

  @Test
  void idleBlocksStayUntilTheirRoomIsNeeded() {
    hold(512);
    assertThat(hold(128)).doesNotContainKey("frees");
    assertThat(hold(640)).containsKey("frees");
  }

  @Test
  void workThatFitsIsNotRefusedTwiceForTheSakeOfAnOversizedBlock() {
    hold(640);
    assertThatThrownBy(() -> hold(320, 448)).isInstanceOf(EngineException.OutOfMemory.class);
    assertThat(hold(320, 448)).containsEntry("allocations", 2L);
  }

  /** Holds tensors of these sizes at once, and returns what that asked of the driver. */
  private Map<String, Long> hold(int... kib) {
    return Emulator.countsOf(
        () -> {
          try (Scope scope = engine.newScope()) {
            for (int size : kib) {
              scope.upload(Array.zeros(Shape.of(size, 1024 / Float.BYTES)));
            }
          }
        });
  }
}
