package dev.croupier.operator.pods;

/** The image of a job's pods, and when a node pulls it. */
public record Image(String name, String pullPolicy) {}
