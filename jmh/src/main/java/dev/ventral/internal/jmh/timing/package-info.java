/** The JMH benchmarks. */
@NullMarked
package dev.ventral.internal.jmh.timing;

import org.jspecify.annotations.NullMarked;
