/** Which job goes first when there is not room for all. */
@NullMarked
package dev.croupier.operator.queue;

import org.jspecify.annotations.NullMarked;
