package dev.ventral.internal.cli.command;

import dev.ventral.internal.cli.file.OutputFiles;
import dev.ventral.internal.cli.terminal.Console;
import dev.ventral.internal.cli.terminal.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(
    name = "archive-classes",
    description = "Make later starts quicker, by saving Java's loaded classes in the installation.")
public final class ArchiveClassesCommand extends Subcommand {
  /** Named, not imported: it runs commands, so it lies above this package. */
  private static final String REHEARSAL = "dev.ventral.internal.cli.Rehearsal";

  @Override
  public void run(Console console) throws IOException {
    String named = System.getProperty("ventral.classes", "");
    require(!named.isEmpty(), "only bin/ventral, on Linux or macOS, uses an archive of classes");
    Path archive = Path.of(named);
    OutputFiles.checkFile(archive);
    String options = "@" + archive.resolveSibling("jvm.options");
    Path scratch = Files.createTempDirectory(archive.getParent(), ".archiving");
    try {
      Path made = scratch.resolve("classes.jsa");
      Path list = scratch.resolve("classes.txt");
      java(options, "-XX:DumpLoadedClassList=" + list, REHEARSAL, scratch.toString());
      java(
          options,
          "-Xshare:dump",
          "-XX:SharedClassListFile=" + list,
          "-XX:SharedArchiveFile=" + made);
      Files.move(made, archive, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      try (Stream<Path> files = Files.walk(scratch)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
    answer(console, new Json().put("output", named), "Wrote %s.\n".formatted(named));
  }

  private static void java(String... arguments) throws IOException {
    // The archive holds only while these jars lead the class path, so users' own are left out.
    Path jars = Path.of(System.getProperty("ventral.classes")).getParent();
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseParallelGC",
                "-cp",
                jars + "/*"));
    // Java archives no class of a module that is loaded later.
    command.addAll(VectorModule.options());
    command.addAll(List.of(arguments));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String said = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(
          "Java could not archive its classes; Ventral works without that\n" + said.strip());
    }
  }
}
