package dev.ventral.internal.image;

/** A rectangle of stored pixels. */
record Box(int left, int top, int width, int height) {}
