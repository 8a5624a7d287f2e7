/** The commands. They parse arguments, call the library's public API and print what it gives. */
@NullMarked
package dev.ventral.internal.cli;

import org.jspecify.annotations.NullMarked;
