package dev.ventral.internal.cuda.driver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.engine.EngineException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledOnOs(OS.LINUX)
class CublasTest {
  private static final String PIP = "lib/python3.12/site-packages/nvidia/";

  @TempDir Path root;

  @Test
  void anOldGlibcIsNamedWithItsRemedy() {
    LinkageError loader = new UnsatisfiedLinkError("libc.so.6: version `GLIBC_2.34' not found");
    EngineException failure =
        new EngineException(
            "it does not load", new UnsatisfiedLinkError("no jnicudart").initCause(loader));
    Driver.Card card = new Driver.Card(0, "H100", 9, 0, 132, 80L << 30);
    assertThat(new Cublas(13, List.of()).explain(failure, card))
        .contains("needs glibc 2.34", "nvidia-cublas-cu12");
  }

  @ParameterizedTest
  @CsvSource({
    "VIRTUAL_ENV, '', " + PIP + "cublas/lib",
    "CONDA_PREFIX, '', " + PIP + "cublas/lib",
    "CONDA_PREFIX, '', lib",
    "CUDA_HOME, '', lib64",
    "PATH, bin, " + PIP + "cublas/lib",
    "HOME, '', .local/" + PIP + "cublas/lib",
    "LD_LIBRARY_PATH, some where, some where"
  })
  void findsCublas12WhereUsersHaveIt(String variable, String value, String folder)
      throws IOException {
    List<Path> libraries = install(folder, "libcublasLt.so.12", "libcublas.so.12");
    assertThat(find(Map.of(variable, root.resolve(value).toString()), 12000))
        .containsExactly(new Cublas(12, libraries));
  }

  @Test
  void takesCublas13OnlyWithItsRuntimeAndANewEnoughDriver() throws IOException {
    Map<String, String> environment = Map.of("VIRTUAL_ENV", root.toString());
    install(PIP + "cu13/lib", "libcublasLt.so.13", "libcublas.so.13");
    Path runtime = install(PIP + "cu13/lib", "libcudart.so.13").get(0);
    assertThat(find(environment, 13000))
        .singleElement()
        .matches(cublas -> cublas.libraries().get(0).equals(runtime));
    assertThat(find(environment, 12080)).isEmpty();
  }

  @Test
  void passesOverHalfAnInstallation() throws IOException {
    install("lib", "libcublas.so.12");
    assertThat(find(Map.of("CONDA_PREFIX", root.toString()), 13000)).isEmpty();
  }

  /** Leaves out what this machine itself has installed. */
  private List<Cublas> find(Map<String, String> environment, int driverVersion) {
    return Cublas.find(new LibraryFolders("", environment), driverVersion).stream()
        .filter(cublas -> cublas.libraries().get(1).startsWith(root))
        .toList();
  }

  private List<Path> install(String folder, String... names) throws IOException {
    List<Path> files = new ArrayList<>();
    for (String name : names) {
      files.add(Files.createFile(Files.createDirectories(root.resolve(folder)).resolve(name)));
    }
    return files;
  }
}
