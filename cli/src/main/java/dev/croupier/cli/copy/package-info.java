/** Copies files between this machine and a claim. */
@org.jspecify.annotations.NullMarked
package dev.croupier.cli.copy;
