package dev.ventral.internal.image;

/** Lets the library see behind a public image, whose own methods cannot name internal types. */
public class ImageHandle {
  final StoredImage stored;

  protected ImageHandle(StoredImage stored) {
    this.stored = stored;
  }
}
