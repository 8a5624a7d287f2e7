package dev.ventral.internal.fit;

import dev.ventral.internal.run.ImageIdentity;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** Some images, known by the hashes of their content. Immutable. */
public final class ImageSet {
  /** The set of no images. */
  public static final ImageSet EMPTY = new ImageSet(LongStream.empty());

  private final long[] hashes;

  private ImageSet(LongStream hashes) {
    this.hashes = hashes.sorted().distinct().toArray();
  }

  /** Returns the set of these images. */
  public static ImageSet of(List<ImageIdentity> images) {
    return new ImageSet(
        images.stream().flatMapToLong(image -> LongStream.of(image.bytes(), image.pixels())));
  }

  /** Returns the set of the images whose sources have these digests. */
  public static ImageSet ofDigests(List<String> digests) {
    return new ImageSet(digests.stream().mapToLong(ImageIdentity::hash));
  }

  /** Reads what {@link #toBytes} gave. */
  public static ImageSet fromBytes(byte[] bytes) {
    long[] hashes = new long[bytes.length / Long.BYTES];
    ByteBuffer.wrap(bytes).asLongBuffer().get(hashes);
    return new ImageSet(Arrays.stream(hashes));
  }

  /** Returns the hashes in ascending order, each as eight big-endian bytes. */
  public byte[] toBytes() {
    ByteBuffer bytes = ByteBuffer.allocate(hashes.length * Long.BYTES);
    bytes.asLongBuffer().put(hashes);
    return bytes.array();
  }

  /** Returns whether the set has this image, or a copy of it. */
  public boolean contains(ImageIdentity image) {
    return Arrays.binarySearch(hashes, image.bytes()) >= 0
        || Arrays.binarySearch(hashes, image.pixels()) >= 0;
  }

  /** Returns whether there are no images. */
  public boolean isEmpty() {
    return hashes.length == 0;
  }

  /** Returns the images of both sets. */
  public ImageSet union(ImageSet other) {
    return new ImageSet(LongStream.concat(Arrays.stream(hashes), Arrays.stream(other.hashes)));
  }
}
