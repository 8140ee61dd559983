package dev.croupier.tables.write;

import dev.croupier.tables.model.TableLog;

/** Another writer has changed a table since the job read it, and the job's rows would undo that change. */
public final class TableConflict extends RuntimeException {
    private final transient TableLog log;

    TableConflict(TableLog log) {
        super("another writer changed " + log.name() + " while this job ran");
        this.log = log;
    }

    public TableLog log() {
        return log;
    }
}
