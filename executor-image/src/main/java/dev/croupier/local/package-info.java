/** Runs a program inside its unit test, with no scheduler and no network. */
@NullMarked
package dev.croupier.local;

import org.jspecify.annotations.NullMarked;
