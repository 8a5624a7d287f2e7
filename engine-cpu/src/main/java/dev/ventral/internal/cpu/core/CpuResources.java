package dev.ventral.internal.cpu.core;

/** The threads, inner loops and scratch memory of one engine. */
public record CpuResources(Workers workers, Arithmetic arithmetic, Buffers buffers) {}
