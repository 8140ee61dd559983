/** A job's input and output: paths, and a file system for each scheme. Paths with none are on volumes. */
@org.jspecify.annotations.NullMarked
package dev.croupier.storage;
