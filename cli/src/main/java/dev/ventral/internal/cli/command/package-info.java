/** The commands and their flags. */
@NullMarked
package dev.ventral.internal.cli.command;

import org.jspecify.annotations.NullMarked;
