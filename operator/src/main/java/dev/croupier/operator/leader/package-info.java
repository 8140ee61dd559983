/** Elects the one replica that runs jobs, and keeps the others from changing any. */
@NullMarked
package dev.croupier.operator.leader;

import org.jspecify.annotations.NullMarked;
