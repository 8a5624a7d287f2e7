/**
 * Float64 linear algebra on the host. OpenBLAS is loaded only when {@code Lapack} is first used.
 */
@NullMarked
package dev.ventral.internal.linalg;

import org.jspecify.annotations.NullMarked;
