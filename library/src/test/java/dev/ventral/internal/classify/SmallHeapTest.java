package dev.ventral.internal.classify;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class SmallHeapTest {
  @Test
  void theHeapRefusesAClassifierOrLeavesItsWeightsAlone() throws Exception {
    assertThat(trainIn("-Xmx128m")).contains("weights ").isEqualTo(trainIn("-Xmx1g"));
    assertThat(trainIn("-Xmx48m")).contains("OutOfMemory", "2000 images", "-Xmx");
  }

  /** Trains, and prints a hash of the weights. */
  public static void main(String[] args) {
    Clusters data = new Clusters(30, 0.5, 1, 1000, 1000);
    float[] weights = data.teach(Clusters.layer("squared-hinge")).get("weights").data();
    System.out.println("weights " + Arrays.hashCode(weights));
  }

  private static String trainIn(String heap) throws Exception {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                heap,
                "--add-modules=jdk.incubator.vector",
                "-cp",
                System.getProperty("java.class.path"),
                SmallHeapTest.class.getName())
            .redirectErrorStream(true)
            .start();
    return new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
  }
}
