/** Calls that wait for an answer, and the messages on the wire. */
@NullMarked
package dev.croupier.coordinator.rpc;

import org.jspecify.annotations.NullMarked;
