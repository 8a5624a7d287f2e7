package dev.ventral.internal.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class PlacementTest {
  @Test
  void anAssignedGpuIsUsedOrElseIsAnError() {
    assertThat(Placement.of("auto", List.of("3", "1")))
        .isEqualTo(new Placement("cuda", List.of(1, 3)));
    assertThatThrownBy(() -> Placement.of("auto", List.of("GPU-5e1f")))
        .hasMessageContaining("CUDA device numbers");
  }

  @Test
  void otherWorkIgnoresGpus() {
    assertThat(Placement.of("auto", List.of())).isEqualTo(new Placement("auto", List.of(0)));
    assertThat(Placement.of("cpu", List.of("3"))).isEqualTo(new Placement("cpu", List.of(0)));
    assertThat(Placement.ofDriver("cuda").engine()).isEqualTo("auto");
  }
}
