/** Runs actions on the caller's thread, with the real scheduler and shuffle files but no network. */
@org.jspecify.annotations.NullMarked
package dev.croupier.local;
