package dev.ventral.job;

/**
 * How far one stage of a job has come.
 *
 * @param stage what is being done, such as {@code extracting features}
 * @param done the steps finished
 * @param total the steps in all, or −1 if that is not known
 * @param detail what the last step found; may be empty
 */
public record Progress(String stage, long done, long total, String detail) {}
