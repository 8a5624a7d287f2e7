package dev.ventral.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.model.Model;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.spark.launcher.JavaModuleOptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Submits the bundle, as a user does, to two executor processes on loopback, and kills some. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "Spark's GPU discovery runs a shell script")
class ClusterIT {
  private static final Path BUNDLE = Path.of(System.getProperty("bundle"));
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  @TempDir static Path work;
  private static final List<Long> killed = new ArrayList<>();
  private static Model model;
  private static String expected;

  @BeforeAll
  static void submit() throws Exception {
    Path photos = Pictures.write(work.resolve("photos").toAbsolutePath());
    Path log = BUNDLE.resolveSibling("cluster.log");
    ProcessBuilder builder =
        new ProcessBuilder(command())
            .directory(work.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder
        .environment()
        .putAll(
            Map.of(
                "SPARK_HOME",
                sparkHome().toString(),
                "SPARK_SCALA_VERSION",
                "2.13",
                "SPARK_LOCAL_IP",
                "127.0.0.1"));
    Process driver = builder.start();
    try {
      killWhoeverStalls(driver);
      assertThat(driver.waitFor(1, TimeUnit.SECONDS) && driver.exitValue() == 0)
          .as(Files.readString(log))
          .isTrue();
    } finally {
      driver.descendants().forEach(ProcessHandle::destroyForcibly);
      driver.destroyForcibly();
      // JUnit would warn of each link that it deletes.
      for (Path jar : sparkJars()) {
        Files.delete(work.resolve("home/jars").resolve(jar.getFileName()));
      }
    }
    try (Stream<Path> saved =
        Files.find(work.resolve("fitted"), 3, (file, any) -> file.endsWith("model.ventral"))) {
      model = Model.load(saved.findFirst().orElseThrow());
    }
    expected = ClusterJob.text(Pictures.locally(model, photos.toRealPath()));
  }

  @Test
  void featuresAndReasonsEqualALocalRun() {
    assertThat(expected).hasLineCount(27);
    assertThat(work.resolve("whole")).hasContent(expected);
    assertThat(work.resolve("again")).hasContent(expected);
  }

  @Test
  void aKilledExecutorChangesNeitherFeaturesNorDictionaries() throws IOException {
    Model interrupted = Model.load(work.resolve("interrupted.ventral"));

    assertThat(killed).hasSize(2);
    assertThat(work.resolve("interrupted")).hasContent(expected);
    assertThat(interrupted.arrays("patches")).isEqualTo(model.arrays("patches"));
    assertThat(interrupted.arrays("codes")).isNotEmpty().isEqualTo(model.arrays("codes"));
  }

  @Test
  void eachExecutorOpensOneEngineOnItsGpuForAllItsTasks() throws IOException {
    List<String> events = Files.readAllLines(work.resolve("events"));

    assertThat(events.subList(events.indexOf("transforming") + 1, events.indexOf("transformed")))
        .hasSize(2)
        .doesNotHaveDuplicates()
        .allMatch(event -> event.endsWith("opens device 2"));
  }

  @Test
  void theManualsSampleRuns() {
    assertThat(work.resolve("features.parquet/_SUCCESS")).exists();
  }

  @Test
  void theBundleHasNoClassThatSparkHas() throws IOException {
    Set<String> ours = classesOf(BUNDLE);

    assertThat(ours).contains("dev/ventral/spark/VentralModel.class");
    for (Path jar : sparkJars()) {
      assertThat(classesOf(jar).stream().filter(ours::contains).limit(3)).as("%s", jar).isEmpty();
    }
  }

  private static Set<String> classesOf(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return zip.stream()
          .map(ZipEntry::getName)
          .filter(name -> name.endsWith(".class"))
          .collect(Collectors.toSet());
    }
  }

  private static void killWhoeverStalls(Process driver) throws IOException, InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!driver.waitFor(100, TimeUnit.MILLISECONDS) && Instant.now().isBefore(deadline)) {
      try (var stalled = Files.newDirectoryStream(work, "stalled-*")) {
        for (Path file : stalled) {
          long pid = Long.parseLong(file.getFileName().toString().replace("stalled-", ""));
          driver
              .descendants()
              .filter(child -> child.pid() == pid)
              .findFirst()
              .orElseThrow()
              .destroyForcibly();
          killed.add(pid);
          Files.delete(file);
        }
      }
    }
  }

  private static List<String> command() throws IOException, InterruptedException {
    Path discovery =
        Files.writeString(
            work.resolve("gpus"),
            "#!/bin/sh\necho '{\"name\": \"gpu\", \"addresses\": [\"2\"]}'\n");
    assertThat(discovery.toFile().setExecutable(true)).isTrue();
    String jvm = "-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Xshare:auto -Dprobe.folder=" + work;
    List<String> command =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
    command.addAll(List.of(JavaModuleOptions.defaultModuleOptionArray()));
    command.addAll(List.of(jvm.split(" ")));
    command.addAll(
        List.of(
            "-cp",
            "home/jars/*",
            "org.apache.spark.deploy.SparkSubmit",
            "--master",
            "local-cluster[2,1,1024]"));
    for (String setting :
        List.of(
            "spark.ui.enabled=false",
            "spark.log.level=WARN",
            "spark.driver.host=127.0.0.1",
            "spark.serializer=org.apache.spark.serializer.KryoSerializer",
            "spark.executor.extraJavaOptions=" + jvm,
            "spark.scheduler.minRegisteredResourcesRatio=1",
            "spark.scheduler.maxRegisteredResourcesWaitingTime=5min",
            "spark.cores.max=2",
            "spark.default.parallelism=4",
            "spark.locality.wait=0",
            "spark.shuffle.io.maxRetries=0",
            "spark.worker.resource.gpu.amount=1",
            "spark.worker.resource.gpu.discoveryScript=" + discovery,
            "spark.executor.resource.gpu.amount=1",
            "spark.task.resource.gpu.amount=1")) {
      command.addAll(List.of("--conf", setting));
    }
    command.addAll(
        List.of(
            "--jars",
            BUNDLE.toString(),
            "--class",
            ClusterJob.class.getName(),
            jobJar().toString()));
    return command;
  }

  /** Packs the test classes, and the program that the manual's page makes. */
  private static Path jobJar() throws IOException, InterruptedException {
    Path page = Files.createDirectories(work.resolve("page"));
    Path source = page.resolve("Page.java");
    assertThat(
            new ProcessBuilder("../scripts/page-program", "../docs/spark.md")
                .redirectOutput(source.toFile())
                .start()
                .waitFor())
        .isZero();
    Path jar = work.resolve("job.jar");
    tool("javac", "-proc:none", "-cp", System.getProperty("java.class.path"), source.toString());
    tool("jar", "cf", jar.toString(), "-C", "target/test-classes", ".", "-C", page.toString(), ".");
    return jar;
  }

  private static void tool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .as(name)
        .isZero();
  }

  private static Path sparkHome() throws IOException {
    Path jars = Files.createDirectories(work.resolve("home/jars"));
    for (Path jar : sparkJars()) {
      Files.createSymbolicLink(jars.resolve(jar.getFileName()), jar);
    }
    return jars.getParent();
  }

  private static List<Path> sparkJars() throws IOException {
    Path lists = BUNDLE.resolveSibling("spark-jars");
    List<Path> jars = new ArrayList<>(List.of(lists.resolve("jackson-annotations.jar")));
    for (String list : List.of("alone.classpath", "both.classpath")) {
      Stream.of(Files.readString(lists.resolve(list)).split(File.pathSeparator))
          .map(Path::of)
          .forEach(jars::add);
    }
    return jars;
  }
}
