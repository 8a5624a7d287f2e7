/**
 * The conformance suite, which holds any engine to {@code reference}. Start at {@link
 * dev.ventral.engine.conformance.EngineConformance}.
 */
@NullMarked
package dev.ventral.engine.conformance;

import org.jspecify.annotations.NullMarked;
