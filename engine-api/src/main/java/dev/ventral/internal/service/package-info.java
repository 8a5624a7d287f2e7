/** Finds plug-ins, for the engines and for the library. */
@NullMarked
package dev.ventral.internal.service;

import org.jspecify.annotations.NullMarked;
