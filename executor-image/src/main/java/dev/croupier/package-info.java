/** The entry point of the executor image. */
@NullMarked
package dev.croupier;

import org.jspecify.annotations.NullMarked;
