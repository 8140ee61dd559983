/** The croupier command: its options, its progress display and its exit statuses. */
@NullMarked
package dev.croupier.cli;

import org.jspecify.annotations.NullMarked;
