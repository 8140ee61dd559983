package dev.croupier.table.task;

import dev.croupier.lineage.TaskContext;
import dev.croupier.shuffle.ShuffleHandle;
import dev.croupier.shuffle.ShuffleReader;
import dev.croupier.table.sql.Session;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The bucket of a task's partition number, or for a broadcast the only bucket there is. */
public record ShuffleInput(String name, ShuffleHandle shuffle, SegmentFormat format) implements Input {
    @Override
    public Opened open(int partition, TaskContext task, Session session, Path folder) throws IOException {
        int bucket = shuffle.buckets() == 1 ? 0 : partition;
        List<Path> files = new ArrayList<>();
        try (ShuffleReader.Segments segments = task.shuffles().read(shuffle, bucket, bucket + 1)) {
            for (InputStream segment = segments.next(); segment != null; segment = segments.next()) {
                Path file = folder.resolve(Integer.toString(files.size()));
                Files.copy(segment, file);
                files.add(file);
            }
        }
        return () -> format.read(files);
    }
}
