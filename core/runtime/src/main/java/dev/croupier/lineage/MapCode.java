package dev.croupier.lineage;

import dev.croupier.shuffle.write.ShuffleWriter;
import java.io.IOException;

/** The code of a map stage. */
public non-sealed interface MapCode extends TaskCode {
    /** Writes one partition's buckets. The executor stops the writer afterwards. */
    void run(TaskContext task, ShuffleWriter writer) throws IOException;
}
