package dev.croupier.files.values;

import java.io.Serializable;

/** A value of the sample and where it stands, for a message. */
public record Example(String value, String path, long line) implements Serializable {
    /** For a value in a range that starts in the middle of its file. */
    public static final long UNKNOWN_LINE = 0;

    /** The most characters of a value that a message shows. */
    public static final int SHOWN_LENGTH = 200;

    /** A value in quotes, cut short if it is long. */
    public static String show(String value) {
        return "'" + (value.length() > SHOWN_LENGTH ? value.substring(0, SHOWN_LENGTH) + "..." : value) + "'";
    }

    /** The same, with no more of the value than a message needs. */
    public Example brief() {
        return value.length() > SHOWN_LENGTH ? new Example(value.substring(0, SHOWN_LENGTH + 1), path, line) : this;
    }

    @Override
    public String toString() {
        return show(value) + " (" + path + (line == UNKNOWN_LINE ? "" : ", line " + line) + ")";
    }
}
