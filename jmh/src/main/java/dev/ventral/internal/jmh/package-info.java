/** The one command: runs the benchmarks beside peers and ceilings, and reports them. */
@NullMarked
package dev.ventral.internal.jmh;

import org.jspecify.annotations.NullMarked;
