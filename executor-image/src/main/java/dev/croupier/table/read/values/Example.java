package dev.croupier.table.read.values;

/** A value of the sample and where it stands, for a message. */
public record Example(String value, String path, long line) {
    /** The most characters of a value that a message shows. */
    public static final int SHOWN_LENGTH = 200;

    /** A value in quotes, cut short if it is long. */
    public static String show(String value) {
        return "'" + (value.length() > SHOWN_LENGTH ? value.substring(0, SHOWN_LENGTH) + "..." : value) + "'";
    }

    @Override
    public String toString() {
        return show(value) + " (" + path + ", line " + line + ")";
    }
}
