package dev.croupier.files.read;

import java.io.Serializable;

/** The bytes of a text file, or the rows of a Parquet file, from {@code start} up to and not at {@code end}. */
public record Slice<F extends Serializable>(F file, long start, long end) implements Serializable {}
