package dev.croupier.commit;

import dev.croupier.failure.JobFailure;
import dev.croupier.storage.Directories;
import dev.croupier.storage.Location;
import dev.croupier.storage.Storage;
import dev.croupier.storage.Storages;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A folder in which another system's log says which files count. Read as plain files it gives deleted and uncommitted
 * rows, and files written into it are lost or destroy it.
 */
public record ManagedTable(Location folder, Kind kind) {
    /** Whose log it is. */
    public enum Kind {
        DELTA("a Delta table", "_delta_log", ".+"),
        ICEBERG(
                "an Iceberg table",
                "metadata",
                "(v\\d+|\\d+-.*)(\\.gz)?\\.metadata\\.json(\\.gz)?|version-hint\\.text|snap-\\d+-.*\\.avro|.*-m\\d+\\.avro"),
        HUDI("a Hudi table", ".hoodie", ".+"),
        PAIMON("a Paimon table", "manifest", "manifest-(list-)?[\\p{XDigit}-]{36}-\\d+"),
        LANCE("a Lance table", "_versions", "\\d+\\.manifest"),
        SPARK_SINK("the sink of a Spark stream", "_spark_metadata", ".+");

        private final String description;
        private final String logFolder;
        private final Pattern logFile;

        Kind(String description, String logFolder, String logFile) {
            this.description = description;
            this.logFolder = logFolder;
            this.logFile = Pattern.compile(logFile);
        }
    }

    private static final Map<String, Kind> BY_LOG_FOLDER =
            Stream.of(Kind.values()).collect(Collectors.toMap(kind -> kind.logFolder, kind -> kind));

    /** Whether a path is that of one of the files that each describe a whole Iceberg table. */
    public static boolean isIcebergMetadata(Location path) {
        return path.name().matches("[^*?\\[{]*\\.metadata\\.json(\\.gz)?")
                && path.parent().name().equals(Kind.ICEBERG.logFolder);
    }

    static boolean isLogFolder(String name) {
        return BY_LOG_FOLDER.containsKey(name);
    }

    /** The table that a folder is, going by what is directly in it. */
    public static Optional<ManagedTable> at(Location folder, Storage storage) {
        return at(folder, storage.children(folder), storage);
    }

    static Optional<ManagedTable> at(Location folder, Storage.Children children, Storage storage) {
        return Stream.of(Kind.values())
                .filter(kind -> children.mayInclude(kind.logFolder))
                .filter(kind -> storage.children(folder.child(kind.logFolder)).names().stream()
                        .anyMatch(kind.logFile.asMatchPredicate()))
                .findFirst()
                .map(kind -> new ManagedTable(folder, kind));
    }

    /** The table that a folder is or lies in. */
    public static Optional<ManagedTable> around(Location folder, Storage storage) {
        return folder.andAbove()
                .flatMap(each -> at(each, storage).stream())
                .findFirst()
                .or(() -> behind(folder, storage));
    }

    /** The table that a path on a volume really lies in, beyond a link or above the volume's own folder. */
    static Optional<ManagedTable> behind(Location location, Storage storage) {
        return Directories.realPath(storage, location).flatMap(path -> {
            Location real = new Location(path.toString());
            Storage machine = Storages.ofThisMachine().of(real);
            return real.andAbove()
                    .flatMap(folder -> at(folder, Storage.Children.UNKNOWN, machine).stream())
                    .filter(table -> table.keepsRowsAt(real))
                    .findFirst();
        });
    }

    /** The tables whose logs show among these paths below {@code base}. */
    static Stream<ManagedTable> among(Location base, List<String> paths) {
        return paths.stream()
                .filter(path -> path.contains("/"))
                .map(base::child)
                .flatMap(file -> Stream.ofNullable(
                                BY_LOG_FOLDER.get(file.parent().name()))
                        .filter(kind -> kind.logFile.matcher(file.name()).matches())
                        .map(kind -> new ManagedTable(file.parent().parent(), kind)))
                .distinct();
    }

    /** The log itself is plain files, for whoever wants to look into it. */
    boolean keepsRowsAt(Location location) {
        return location.andAbove().anyMatch(folder::equals)
                && location.andAbove().noneMatch(folder.child(kind.logFolder)::equals);
    }

    JobFailure refuseRead(String path) {
        String advice = kind == Kind.DELTA || kind == Kind.ICEBERG
                ? "Give a step the path " + folder + " alone, with no format"
                : "Export it to a plain folder with an engine that reads that log";
        return JobFailure.invalidJob("cannot read " + path + " as plain files: " + this + " says which of them count,"
                + " and the others hold deleted or uncommitted rows. " + advice
                + ", or give a path that leaves it out");
    }

    JobFailure refuseWrite(Location output) {
        return JobFailure.invalidJob("cannot write plain files to " + output + ": " + this
                + " would not know of the change. Write to a folder that is neither in it nor above it");
    }

    @Override
    public String toString() {
        return folder + " is " + kind.description + ", whose log in " + kind.logFolder;
    }
}
