/** Kernels that share points among Gaussians: Fisher vectors, and the moments of a mixture. */
@NullMarked
package dev.ventral.internal.cpu.fisher;

import org.jspecify.annotations.NullMarked;
