package dev.ventral.internal.jmh;

import dev.ventral.internal.jmh.work.Size;
import dev.ventral.job.Job;
import java.nio.file.Path;

/**
 * What the command was asked to measure.
 *
 * @param images a folder of photos, or empty for drawn pictures
 * @param python the interpreter of the peers
 * @param scratch a folder for this run's models and peers' data
 */
record Request(String engine, Size size, String images, String python, Path scratch) {
  boolean onCard() {
    return engine.equals("cuda");
  }

  Path models() {
    return scratch.resolve("models");
  }

  Job job() {
    return Job.defaults().withEngine(engine);
  }
}
