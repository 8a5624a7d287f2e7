/** Streams images through a graph: worker threads, devices and the cache. */
@NullMarked
package dev.ventral.internal.run;

import org.jspecify.annotations.NullMarked;
