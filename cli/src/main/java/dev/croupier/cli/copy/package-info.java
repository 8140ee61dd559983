/** Copies files between this machine and a claim. */
@NullMarked
package dev.croupier.cli.copy;

import org.jspecify.annotations.NullMarked;
