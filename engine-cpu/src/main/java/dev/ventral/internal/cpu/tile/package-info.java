/** Fast correlation of square tiles: transform, multiply point by point, and transform back. */
@NullMarked
package dev.ventral.internal.cpu.tile;

import org.jspecify.annotations.NullMarked;
