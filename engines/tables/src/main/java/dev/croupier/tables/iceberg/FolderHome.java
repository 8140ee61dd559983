package dev.croupier.tables.iceberg;

import static java.util.Objects.requireNonNull;

import dev.croupier.commit.ManagedTable;
import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import dev.croupier.storage.Location;
import dev.croupier.tables.model.TableFiles;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.Transactions;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/**
 * A table that no catalog keeps. Whoever first creates {@code vN.metadata.json} has made version N. The version hint
 * says where to start looking, and may lag.
 */
final class FolderHome implements Home {
    private static final Pattern NUMBER = Pattern.compile("\\d{1,9}");

    private final Location folder;
    private final Optional<Location> fixed;
    private final TableFiles files;
    private final StorageIO io;

    /** Takes the table's folder, or one of its metadata files. */
    FolderHome(Location path, TableFiles files, StorageIO io) {
        fixed = Optional.of(path).filter(ManagedTable::isIcebergMetadata);
        folder = fixed.isPresent() ? path.parent().parent() : path;
        this.files = files;
        this.io = io;
    }

    @Override
    public Optional<TableOperations> load() {
        return Optional.<TableOperations>of(new Operations()).filter(operations -> operations.refresh() != null);
    }

    @Override
    public Transaction create(Schema schema, PartitionSpec spec) {
        files.checkFree(folder, hint());
        String location = files.storages()
                .local(folder)
                .map(path -> path.normalize().toString())
                .orElseGet(() -> folder.withKey(folder.key()).toString());
        io.foundAt(location, folder);
        return Transactions.createTableTransaction(
                folder.toString(),
                new Operations(),
                TableMetadata.newTableMetadata(schema, spec, location, Map.of("format-version", "2")));
    }

    @Override
    public void checkWritable(String location) {
        boolean isInAStore = location.contains("://") && !location.startsWith("file:");
        if (isInAStore
                ? !files.locate(location).equals(folder)
                : !folder.scheme().isEmpty()) {
            throw JobFailure.invalidJob(folder + " is a copy of the table at " + location
                    + ", where other engines would look for new files. Write its rows to a new table");
        }
        if (named().isPresent()) {
            throw JobFailure.invalidJob(
                    "cannot write " + folder
                            + " by its path: a catalog says which of its metadata files is the current one. Write to it as a table of that catalog");
        }
    }

    /** A slower writer can put the hint back, so each looks again after it has written. */
    @Override
    public void settle() {
        for (int last = last(); !hinted().equals(Optional.of(Integer.toString(last))); last = last()) {
            files.replace(hint(), Integer.toString(last).getBytes(StandardCharsets.UTF_8));
        }
    }

    @Override
    public void reserve() {
        files.reserve(hint(), "1".getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public void release() {
        files.release(folder, hint());
    }

    private Location hint() {
        return metadata("version-hint.text");
    }

    private Location metadata(String name) {
        return folder.resolve("./metadata/" + name);
    }

    /** Another writer may replace it between the look and the read. */
    private Optional<String> hinted() {
        while (true) {
            try {
                return files.status(hint()).map(file -> new String(files.read(file), StandardCharsets.UTF_8).strip());
            } catch (JobFailure failure) {
                if (failure.reason() != FailureReason.INPUT_CHANGED) {
                    throw failure;
                }
            }
        }
    }

    /** The metadata file, if the path or the hint names one. */
    private Optional<Location> named() {
        return fixed.or(() -> hinted().filter(NUMBER.asMatchPredicate().negate())
                .map(name -> metadata(name.endsWith(".metadata.json") ? name : name + ".metadata.json")));
    }

    private Optional<Location> numbered(int version) {
        return Stream.of(".metadata.json", ".gz.metadata.json", ".metadata.json.gz")
                .map(ending -> metadata("v" + version + ending))
                .filter(file -> files.status(file).isPresent())
                .findFirst();
    }

    /** The number of the last version, or 0 if there is none. */
    private int last() {
        int version = hinted().map(Integer::parseInt).orElse(0);
        if (version == 0 || numbered(version).isEmpty()) {
            List<String> names = files.storages()
                    .of(folder)
                    .children(folder.child("metadata"))
                    .names();
            // Unless the first version has just been made.
            if (names.stream().anyMatch(name -> name.contains(".metadata.json"))
                    && !(version == 1 && numbered(1).isPresent())) {
                throw JobFailure.invalidJob(folder
                        + " has no metadata/version-hint.text that names its current version, and a listing cannot tell which that is."
                        + " Name the table in its catalog, or give the path of a metadata file");
            }
            return 0;
        }
        while (numbered(version + 1).isPresent()) {
            version++;
        }
        return version;
    }

    private final class Operations implements TableOperations {
        private @Nullable TableMetadata current;
        private int version;

        @Override
        public @Nullable TableMetadata current() {
            return current;
        }

        @Override
        public @Nullable TableMetadata refresh() {
            Optional<Location> named = named();
            version = named.isPresent() ? 0 : last();
            named.or(() -> version == 0 ? Optional.empty() : numbered(version)).ifPresent(file -> {
                TableMetadata read = TableMetadataParser.read(io.input(file, file.toString()));
                io.foundAt(read.location(), folder);
                // The next version lists this one, under the path that the table's other readers know.
                current = TableMetadataParser.fromJson(
                        read.location() + "/metadata/" + file.name(), TableMetadataParser.toJson(read));
            });
            return current;
        }

        @Override
        public void commit(@Nullable TableMetadata base, TableMetadata next) {
            String name = "v" + (version + 1) + ".metadata.json";
            if (numbered(version + 1).filter(file -> !file.name().equals(name)).isPresent()
                    || !files.create(
                            metadata(name), TableMetadataParser.toJson(next).getBytes(StandardCharsets.UTF_8))) {
                throw new CommitFailedException("another writer made %s", name);
            }
        }

        @Override
        public FileIO io() {
            return io;
        }

        @Override
        public String metadataFileLocation(String name) {
            return requireNonNull(current).location() + "/metadata/" + name;
        }

        @Override
        public LocationProvider locationProvider() {
            return LocationProviders.locationsFor(requireNonNull(current).location(), current.properties());
        }

        @Override
        public TableOperations temp(TableMetadata uncommitted) {
            Operations temporary = new Operations();
            temporary.current = uncommitted;
            return temporary;
        }
    }
}
