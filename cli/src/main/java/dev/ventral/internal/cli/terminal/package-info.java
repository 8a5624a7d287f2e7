/** What the terminal shows: results, progress and failures. */
@NullMarked
package dev.ventral.internal.cli.terminal;

import org.jspecify.annotations.NullMarked;
