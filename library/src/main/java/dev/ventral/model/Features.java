package dev.ventral.model;

import dev.ventral.engine.Array;

/**
 * One image's feature vector.
 *
 * @param index the image's place in the input, from 0, counting any that were skipped
 * @param name the image's name
 * @param values {@code [1, length]}
 */
public record Features(long index, String name, Array values) {}
