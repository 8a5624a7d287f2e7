package dev.ventral.internal.cli;

import dev.ventral.internal.cli.terminal.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** The process: its streams, signals and exit status. */
public final class Main {
  private static final int SECONDS_TO_CLEAN_UP = 3;

  private Main() {}

  /** Runs one command. The launcher sets {@code ventral.columns} if errors go to a terminal. */
  public static void main(String[] args) {
    Console console =
        new Console(
            writer(FileDescriptor.out),
            writer(FileDescriptor.err),
            Integer.getInteger("ventral.columns", 0),
            System::nanoTime);
    CountDownLatch finished = new CountDownLatch(1);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(console, finished)));
    int status;
    try {
      status = Ventral.run(console, args);
    } finally {
      finished.countDown();
    }
    System.exit(status);
  }

  /** After Ctrl-C, gives the work a moment to remove its partial files. */
  private static void stop(Console console, CountDownLatch finished) {
    console.cancel();
    try {
      if (!finished.await(SECONDS_TO_CLEAN_UP, TimeUnit.SECONDS)) {
        console.note("ventral: stopped");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static Writer writer(FileDescriptor stream) {
    return new OutputStreamWriter(new FileOutputStream(stream), StandardCharsets.UTF_8);
  }
}
