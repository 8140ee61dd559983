/** The croupier command: its options, its progress display and its exit statuses. */
@org.jspecify.annotations.NullMarked
package dev.croupier.cli;
