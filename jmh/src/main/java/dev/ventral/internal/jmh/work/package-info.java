/** What is timed: seeded inputs, operations and models. */
@NullMarked
package dev.ventral.internal.jmh.work;

import org.jspecify.annotations.NullMarked;
