/** The host's half of each operation: it lays out batches, chooses a route and launches kernels. */
@NullMarked
package dev.ventral.internal.cuda.op;

import org.jspecify.annotations.NullMarked;
