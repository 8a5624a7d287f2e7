package dev.ventral.internal.kernels;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CudaKernelTest {
  private static final Path SOURCES = Path.of("src/main/cuda");

  @ParameterizedTest
  @EnumSource
  void ptxWasMadeFromTodaysSources(CudaKernel kernel) throws IOException, NoSuchAlgorithmException {
    String source = kernel.ptx().text().split(" ", 3)[1];
    MessageDigest digest = MessageDigest.getInstance("SHA-256");
    digest.update(Files.readAllBytes(SOURCES.resolve(source)));
    for (Path header : sources(".cuh")) {
      digest.update(Files.readAllBytes(header));
    }
    assertThat(kernel.ptx().sourceHash())
        .as("the hash in the PTX of %s; run scripts/build-ptx", source)
        .isEqualTo(HexFormat.of().formatHex(digest.digest()))
        .isEqualTo(kernel.ptx(8).sourceHash());
  }

  @Test
  void listsEveryKernelOfEverySource() throws IOException {
    List<Ptx> modules = Stream.of(CudaKernel.values()).map(CudaKernel::ptx).distinct().toList();
    assertThat(modules).hasSameSizeAs(sources(".cu"));
    assertThat(modules.stream().flatMap(ptx -> ptx.signatures().keySet().stream()))
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(CudaKernel.values()).map(CudaKernel::entry).toList());
  }

  @ParameterizedTest
  @EnumSource
  void needsNoMoreThanThePromisedDriverAndCard(CudaKernel kernel) {
    assertThat(Ptx.OLDEST_CUDA).isEqualTo(12000);
    assertThat(kernel.ptx(7).text().lines())
        .contains(".version 8.0", ".target sm_" + Ptx.OLDEST_CAPABILITY + "0");
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = "OMP_.*")
  void thePursuitsReduceInOneInstructionOnNewerCards(CudaKernel kernel) {
    Ptx newer = kernel.ptx(8);
    assertThat(newer.text()).contains(".version 8.0", ".target sm_80", "redux.sync");
    assertThat(newer.signatures()).isEqualTo(kernel.ptx().signatures());
  }

  @ParameterizedTest
  @EnumSource
  void addsNoFloatsAtomically(CudaKernel kernel) {
    assertThat(kernel.ptx().text()).doesNotContainPattern("\\s(atom|red)\\.[\\w.]*f(32|64)");
  }

  @Test
  void readsSignaturesFromThePtx() {
    assertThat(CudaKernel.GABOR.signature())
        .isEqualTo(new Ptx.Signature(List.of("u64", "u32", "u64", "u32", "u32", "f32"), 128));
  }

  private static List<Path> sources(String ending) throws IOException {
    try (Stream<Path> files = Files.list(SOURCES)) {
      return files.filter(file -> file.toString().endsWith(ending)).sorted().toList();
    }
  }
}
