/** Pictures, and the files or bytes that they are decoded from. */
@NullMarked
package dev.ventral.image;

import org.jspecify.annotations.NullMarked;
