/** Runs actions on the caller's thread, with the real scheduler and shuffle files but no network. */
@NullMarked
package dev.croupier.local;

import org.jspecify.annotations.NullMarked;
