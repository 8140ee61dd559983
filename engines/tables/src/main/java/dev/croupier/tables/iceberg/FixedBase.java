package dev.croupier.tables.iceberg;

import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/** Keeps a table at the metadata that was loaded. Left alone, Iceberg would refresh, and commit onto a version that we have not looked at. */
final class FixedBase implements TableOperations {
    /** Another writer came first. Iceberg does not try again after this. */
    static final class Overtaken extends RuntimeException {
        Overtaken(CommitFailedException cause) {
            super(cause);
        }
    }

    private final TableOperations loaded;
    private TableMetadata current;

    FixedBase(TableOperations loaded) {
        this.loaded = loaded;
        current = loaded.current();
    }

    @Override
    public TableMetadata current() {
        return current;
    }

    @Override
    public TableMetadata refresh() {
        return current;
    }

    @Override
    public void commit(TableMetadata base, TableMetadata next) {
        try {
            loaded.commit(base, next);
            current = next;
        } catch (CommitFailedException e) {
            throw new Overtaken(e);
        }
    }

    @Override
    public FileIO io() {
        return loaded.io();
    }

    @Override
    public String metadataFileLocation(String name) {
        return loaded.metadataFileLocation(name);
    }

    @Override
    public LocationProvider locationProvider() {
        return loaded.locationProvider();
    }
}
