/** Elects the one replica that runs jobs, and keeps the others from changing any. */
@org.jspecify.annotations.NullMarked
package dev.croupier.operator.leader;
