/** Reads folders, lists and the layouts of benchmark sets, and fetches those sets. */
@NullMarked
package dev.ventral.internal.dataset;

import org.jspecify.annotations.NullMarked;
