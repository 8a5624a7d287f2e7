package dev.ventral.job;

/**
 * A file that was left out.
 *
 * @param path the file, or the name of an image in memory
 * @param reason why, and where possible what to do about it
 */
public record Skipped(String path, String reason) {}
