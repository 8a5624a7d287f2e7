package dev.ventral.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code ./ventral} in a miniature checkout, whose Maven only records how it was called. */
class LauncherIT {
  private static final String MAVEN =
      """
      #!/bin/sh
      echo "$*" >>"$CALLS"
      echo "Maven's chatter"
      [ ! -f cli/broken ] || exit 1
      sleep 0.3
      bin=cli/target/launcher/ventral-1/ventral-1/bin
      mkdir -p $bin
      printf '#!/bin/sh\\necho "%s in ${PWD##*/}: $1"\\n' "$(cat library/Source.java)" >$bin/ventral
      chmod +x $bin/ventral
      """;

  @TempDir Path here;
  Path checkout;
  Path elsewhere;

  @BeforeEach
  void makeCheckout() throws IOException {
    checkout = here.resolve("a checkout");
    for (String module :
        List.of(
            "engine-api",
            "engine-cpu",
            "kernels",
            "engine-cuda",
            "library",
            "cli/src/test",
            "spark")) {
      Files.createDirectories(checkout.resolve(module));
    }
    Files.copy(
        Path.of("../ventral"), checkout.resolve("ventral"), StandardCopyOption.COPY_ATTRIBUTES);
    Files.writeString(checkout.resolve("pom.xml"), "");
    Files.writeString(checkout.resolve("library/Source.java"), "first");
    assertThat(Files.writeString(here.resolve("mvn"), MAVEN).toFile().setExecutable(true)).isTrue();
    elsewhere = Files.createDirectory(here.resolve("elsewhere"));
    Files.createSymbolicLink(elsewhere.resolve("link"), Path.of("../a checkout/ventral"));
  }

  @Test
  void twoAtOnceBuildOnceQuietlyAndRunWhereTheyWereCalled() throws Exception {
    Program.Started first = launcher().start();
    Program.Started second = launcher().start();
    for (Run run : List.of(first.await(), second.await())) {
      assertThat(run.lines()).containsExactly("first in elsewhere: two words");
      assertThat(run.err()).doesNotContain("chatter");
    }
    assertThat(builds()).singleElement().asString().contains("-pl cli -am -Dmaven.test.skip=true");
  }

  @Test
  void onlyAChangeToItsOwnSourcesBuildsAgain() throws Exception {
    launcher().run().succeeded();
    Files.writeString(checkout.resolve("cli/src/test/Test.java"), "");
    Files.writeString(checkout.resolve("spark/Source.java"), "");
    assertThat(launcher().run().succeeded().err()).isEmpty();
    Files.writeString(checkout.resolve("library/Source.java"), "later");
    assertThat(launcher().run().out()).startsWith("later");
    assertThat(builds()).hasSize(2);
  }

  @Test
  void aFailedBuildIsShownAndNoOlderOneRuns() throws Exception {
    launcher().run().succeeded();
    Files.createFile(checkout.resolve("cli/broken"));
    assertThat(launcher().run().failed(1, "chatter", "the build failed").out()).isEmpty();
  }

  private Program launcher() {
    return new Program(elsewhere, elsewhere.resolve("link"), "two words")
        .with("PATH", here + File.pathSeparator + System.getenv("PATH"))
        .with("CALLS", here.resolve("calls"));
  }

  private List<String> builds() throws IOException {
    return Files.readAllLines(here.resolve("calls"));
  }
}
