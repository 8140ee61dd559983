package dev.croupier.files.csv;

import java.io.Serializable;

/**
 * What separates and quotes the fields of a file.
 *
 * @param quote an ASCII character, or {@link #NO_QUOTE}
 * @param padded whether the spaces after a delimiter belong to it
 */
public record Dialect(String delimiter, int quote, int escape, boolean padded) implements Serializable {
    /** Equal to no byte. */
    public static final int NO_QUOTE = 256;
}
