package dev.ventral.engine;

import java.util.List;

/**
 * Whether an engine can start, and on what.
 *
 * @param devices a description of each usable device, by index; empty if the engine cannot start
 * @param reason how the engine will run, or else why it cannot and how to mend that
 */
public record Availability(List<String> devices, String reason) {
  /** Copies the list of devices. */
  public Availability {
    devices = List.copyOf(devices);
  }

  /** Describes an engine that cannot start. */
  public static Availability none(String reason) {
    return new Availability(List.of(), reason);
  }

  /** Returns whether the engine can start. */
  public boolean available() {
    return !devices.isEmpty();
  }
}
