package com.example;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;

/** Runs the quick start as some containers would: with a context class loader that sees nothing. */
public final class InContainer {
  private InContainer() {}

  public static void main(String[] args) throws IOException {
    Thread.currentThread().setContextClassLoader(new URLClassLoader(new URL[0], null));
    Quickstart.main(args);
  }
}
