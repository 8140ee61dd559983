/** Which job goes first when there is not room for all. */
@org.jspecify.annotations.NullMarked
package dev.croupier.operator.queue;
