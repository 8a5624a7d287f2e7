/** Sparse codes: finding them, pooling them and summing them for a dictionary update. */
@NullMarked
package dev.ventral.internal.cpu.coding;

import org.jspecify.annotations.NullMarked;
