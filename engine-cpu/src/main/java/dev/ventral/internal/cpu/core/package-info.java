/** What every kernel of {@code cpu} stands on: threads, scratch memory and the inner loops. */
@NullMarked
package dev.ventral.internal.cpu.core;

import org.jspecify.annotations.NullMarked;
