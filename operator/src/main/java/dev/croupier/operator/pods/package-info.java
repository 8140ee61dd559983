/** Builds a job's pods, claims and Secret, and reads the state of its pods. Nothing here holds a client. */
@org.jspecify.annotations.NullMarked
package dev.croupier.operator.pods;
