/** Submits jobs to a cluster, and follows them there. */
@NullMarked
package dev.croupier.cli.cluster;

import org.jspecify.annotations.NullMarked;
