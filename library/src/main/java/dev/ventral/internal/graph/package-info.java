/** Fits, batches, shares and caches the layers of a graph, knowing none of their methods. */
@NullMarked
package dev.ventral.internal.graph;

import org.jspecify.annotations.NullMarked;
