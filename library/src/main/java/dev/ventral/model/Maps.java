package dev.ventral.model;

import dev.ventral.engine.Array;
import java.util.Map;

/**
 * One layer's output for one image, with its shapes kept.
 *
 * @param index the image's place in the input, from 0, counting any that were skipped
 * @param name the image's name
 * @param parts the arrays in order; a layer of one part gives it under the layer's name
 */
public record Maps(long index, String name, Map<String, Array> parts) {}
