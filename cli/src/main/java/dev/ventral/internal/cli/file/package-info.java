/** The files that a command line names, and those that ship in the jars. */
@NullMarked
package dev.ventral.internal.cli.file;

import org.jspecify.annotations.NullMarked;
