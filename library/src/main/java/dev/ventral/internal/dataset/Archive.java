package dev.ventral.internal.dataset;

import java.net.URI;

/**
 * A published file.
 *
 * @param md5 the checksum that is published for it, in lower-case hexadecimal
 * @param folder the folder in it that is wanted
 */
public record Archive(URI address, String md5, String folder) {
  /** Returns the file's name. */
  String name() {
    return address.getPath().substring(address.getPath().lastIndexOf('/') + 1);
  }
}
