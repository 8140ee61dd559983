package dev.croupier.files.csv.dialect;

/** Who wrote a file, as far as its place and name tell. */
public enum Author {
    /** It is a part of a committed output, so it has no title or footer, and an empty row is a row of NULLs. */
    CROUPIER,

    /** It is named as engines name their parts. That is reason to refuse a guess, but never to make another. */
    ENGINE,

    ANYONE
}
