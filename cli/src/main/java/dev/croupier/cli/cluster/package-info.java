/** Submits jobs to a cluster, and follows them there. */
@org.jspecify.annotations.NullMarked
package dev.croupier.cli.cluster;
