/** File formats and safe writing, with no knowledge of images or models. */
@NullMarked
package dev.ventral.internal.io;

import org.jspecify.annotations.NullMarked;
