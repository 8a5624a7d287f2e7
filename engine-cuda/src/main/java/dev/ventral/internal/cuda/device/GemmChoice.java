package dev.ventral.internal.cuda.device;

import java.util.List;

/**
 * What computes a device's matrix products, and why.
 *
 * @param name the routine, with its version
 * @param hasTf32 whether fast precision changes its results
 * @param notes what users should know of the choice, such as each cuBLAS that was passed over
 */
public record GemmChoice(String name, boolean hasTf32, List<String> notes) {
  /** Says all of it in one line. */
  public String description() {
    return "matrix products by " + name + (notes.isEmpty() ? "" : "; " + String.join("; ", notes));
  }
}
