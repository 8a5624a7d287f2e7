/** Reading the windows of a map, and the routes that correlate them with filters. */
@NullMarked
package dev.ventral.internal.cpu.window;

import org.jspecify.annotations.NullMarked;
