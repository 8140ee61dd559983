/** A job's input and output: paths, and a file system for each scheme. Paths with none are on volumes. */
@NullMarked
package dev.croupier.storage;

import org.jspecify.annotations.NullMarked;
