package dev.croupier.cli.local;

import dev.croupier.lineage.TaskContext;
import java.io.IOException;
import java.io.Serializable;

/** What a test has a task do, besides its work. */
interface Hook extends Serializable {
    Hook NONE = task -> {};

    void run(TaskContext task) throws IOException;
}
