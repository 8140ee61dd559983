package dev.croupier.planner.task;

import dev.croupier.duckdb.Session;
import dev.croupier.files.read.OpenScan;
import dev.croupier.lineage.TaskContext;
import dev.croupier.shuffle.fetch.ShuffleReader;
import dev.croupier.shuffle.format.ShuffleHandle;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Rows of a shuffle.
 *
 * @param specs what each partition reads, or just one that all read
 */
public record ShuffleInput(ShuffleHandle shuffle, SegmentFormat format, List<ShufflePartitionSpec> specs)
        implements Input {

    @Override
    public boolean isWhole() {
        return specs.size() == 1;
    }

    @Override
    public OpenScan open(int partition, TaskContext task, Session session, Path folder) throws IOException {
        ShufflePartitionSpec spec = specs.get(isWhole() ? 0 : partition);
        List<Path> files = new ArrayList<>();
        try (ShuffleReader.Segments segments = task.shuffles()
                .read(shuffle, spec.from(), spec.to(), spec.fromMap(shuffle.maps()), spec.toMap(shuffle.maps()))) {
            for (InputStream segment = segments.next(); segment != null; segment = segments.next()) {
                Path file = folder.resolve(Integer.toString(files.size()));
                Files.copy(segment, file);
                files.add(file);
            }
        }
        return () -> format.read(files);
    }
}
