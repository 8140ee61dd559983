/** Faults that a retry cannot mend, worded for the user. */
@NullMarked
package dev.croupier.failure;

import org.jspecify.annotations.NullMarked;
