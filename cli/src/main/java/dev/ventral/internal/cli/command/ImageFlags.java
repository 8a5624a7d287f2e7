package dev.ventral.internal.cli.command;

import dev.ventral.internal.cli.file.OutputFiles;
import dev.ventral.internal.cli.terminal.Console;
import dev.ventral.job.Job;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where and how work on images runs. */
final class ImageFlags extends EngineFlags {
  @Option(
      names = "--cache",
      paramLabel = "DIR",
      order = 40,
      description = "Keep finished work here, so that a stopped or repeated run resumes.")
  @Nullable Path cache;

  @Option(
      names = "--strict",
      order = 41,
      description = "Stop at an unreadable image, instead of skipping it.")
  boolean strict;

  @Override
  Job job(Console console) {
    Job job = super.job(console).withStrict(strict);
    if (cache == null) {
      return job;
    }
    OutputFiles.checkFolder(cache);
    return job.withCache(cache);
  }
}
