package dev.croupier.files.parquet;

import dev.croupier.failure.JobFailure;

/** The failures of a whole file. Only one that is seen to break the format is called damaged. */
public final class Unreadable {
    private Unreadable() {}

    /** For a file that DuckDB gave up on, which may be the fault of either. */
    public static JobFailure undecoded(String path, String cause) {
        return JobFailure.badData(path + " could not be decoded: " + cause
                + ". If another program reads it, write it again with that one; otherwise replace it");
    }

    static JobFailure damaged(String path, String cause) {
        return JobFailure.badData(path + " is cut short, damaged or not Parquet: " + cause);
    }

    static JobFailure encrypted(String path) {
        return JobFailure.badData(path + " is encrypted, and Croupier takes no keys. Read a decrypted copy");
    }
}
