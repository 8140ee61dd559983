package dev.croupier.files;

import java.util.Locale;

/** A format of files. It prints as a job file spells it. */
public enum Format {
    CSV,
    JSON,
    PARQUET,
    TEXT;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
