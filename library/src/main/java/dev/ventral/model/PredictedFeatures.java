package dev.ventral.model;

/** An image's feature vector, and what the classifier makes of it. */
public record PredictedFeatures(Features features, Prediction prediction) {}
