/** Calls that wait for an answer, and the messages on the wire. */
@org.jspecify.annotations.NullMarked
package dev.croupier.coordinator.rpc;
