package dev.ventral.internal.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.apache.spark.SparkConf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

  @ParameterizedTest
  @CsvSource({
    "yarn,,1",
    "k8s://cluster,,1",
    "spark://master,,64",
    "yarn,4,4",
    "local[3],,3",
    "local[*],,64",
    "local,,1"
  })
  void anExecutorUsesOnlyTheCoresThatSparkGaveIt(String master, String setting, int cores) {
    SparkConf conf = new SparkConf(false).setMaster(master);
    if (setting != null) {
      conf.set("spark.executor.cores", setting);
    }
    assertThat(Placement.cores(conf, 64)).isEqualTo(cores);
  }
}
