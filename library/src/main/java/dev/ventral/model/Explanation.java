package dev.ventral.model;

import dev.ventral.engine.Array;

/**
 * Where in a picture the evidence for its label lies.
 *
 * <p>Each feature's share of the score belongs to the pixels that shaped it. The evidence and the
 * offset add up to the prediction's score.
 *
 * @param prediction the prediction that is explained
 * @param picture the resized image, {@code [height, width, channels]}
 * @param evidence each pixel's share of the score, {@code [height, width, 1]}
 * @param offset the part of the score that does not depend on the picture
 */
public record Explanation(Prediction prediction, Array picture, Array evidence, double offset) {}
