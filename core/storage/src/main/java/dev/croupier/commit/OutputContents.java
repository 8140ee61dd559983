package dev.croupier.commit;

import dev.croupier.storage.Directories;
import dev.croupier.storage.Hive;
import dev.croupier.storage.Location;
import dev.croupier.storage.Storage;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What an output holds besides our own bookkeeping, as paths relative to it. */
record OutputContents(List<String> paths) {
    static OutputContents of(Storage storage, Location output) {
        return new OutputContents(Directories.entries(storage, output).stream()
                .filter(path -> !path.equals(CommitLog.SUCCESS) && !path.startsWith(CommitLog.FOLDER + "/"))
                .sorted()
                .toList());
    }

    OutputContents without(List<String> deleted) {
        Set<String> gone = Set.copyOf(deleted);
        return new OutputContents(
                paths.stream().filter(path -> !gone.contains(path)).toList());
    }

    /** The files that a reader would read. */
    List<String> data() {
        return paths.stream()
                .filter(path -> Stream.of(path.split("/")).noneMatch(Hive::isHidden))
                .toList();
    }

    /** All that is below any of the folders, each of which ends with a slash, however another writer escaped it. */
    List<String> below(Set<String> folders) {
        return paths.stream()
                .filter(path -> foldersAbove(asWeEscape(path)).anyMatch(folders::contains))
                .toList();
    }

    /** A file or link that stands where one of the folders must be. */
    Optional<String> inTheWayOf(Set<String> folders) {
        Set<String> needed =
                folders.stream().flatMap(OutputContents::foldersAbove).collect(Collectors.toSet());
        return paths.stream().filter(path -> needed.contains(path + "/")).findFirst();
    }

    private static String asWeEscape(String path) {
        return Stream.of(path.split("/", -1))
                .map(name -> Hive.parse(name)
                        .map(partition -> Hive.folder(partition.key(), partition.value()))
                        .orElse(name))
                .collect(Collectors.joining("/"));
    }

    /** Each with a slash at its end. */
    static Stream<String> foldersAbove(String path) {
        return IntStream.range(0, path.length())
                .filter(index -> path.charAt(index) == '/')
                .mapToObj(index -> path.substring(0, index + 1));
    }
}
