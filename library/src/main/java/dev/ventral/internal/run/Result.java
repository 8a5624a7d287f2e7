package dev.ventral.internal.run;

/**
 * What was computed for one image.
 *
 * @param index the image's place in its feed, from 0, counting those that were skipped
 * @param digest the source's digest; empty unless there is a cache or the feed is identified
 * @param identity known only if the feed is identified
 */
public record Result<T>(long index, String name, String digest, ImageIdentity identity, T value) {
  <U> Result<U> with(U other) {
    return new Result<>(index, name, digest, identity, other);
  }
}
