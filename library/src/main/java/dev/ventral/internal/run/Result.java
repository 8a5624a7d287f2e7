package dev.ventral.internal.run;

/**
 * What was computed for one image.
 *
 * @param index the image's place in its feed, from 0, counting those that were skipped
 * @param digest a hash of the image, or empty when there is no cache
 */
public record Result<T>(long index, String name, String digest, T value) {}
