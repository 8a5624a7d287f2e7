/**
 * Training, storing and using models.
 *
 * <p>A {@link dev.ventral.model.Recipe} describes layers, a {@link dev.ventral.model.Trainer}
 * learns them into a {@link dev.ventral.model.Model}, and opening a model on an engine gives a
 * {@link dev.ventral.model.Predictor}.
 */
@NullMarked
package dev.ventral.model;

import org.jspecify.annotations.NullMarked;
