/** Reads the numeric matrices and cell arrays of MATLAB's files. */
@NullMarked
package dev.ventral.internal.io.matlab;

import org.jspecify.annotations.NullMarked;
