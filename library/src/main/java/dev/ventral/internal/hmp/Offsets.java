package dev.ventral.internal.hmp;

import dev.ventral.engine.Tensor;
import dev.ventral.layer.Parts;
import java.util.List;

/** Names the maps that come from grids of cells at several offsets. */
final class Offsets {
  private Offsets() {}

  /** Returns the parts {@code offset0}, {@code offset1} and so on, or a lone map as it is. */
  static Parts parts(List<Tensor> maps) {
    return maps.size() == 1 ? Parts.of(maps.get(0)) : Parts.numbered("offset", maps);
  }
}
