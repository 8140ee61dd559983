package dev.croupier.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** One task that several engines are timed on, in a folder that holds its input and its output. */
interface Workload {
    /** The right output. */
    interface Answer {
        /** Takes the parts in the order of their names. */
        boolean isIn(List<Path> parts) throws IOException;
    }

    String title();

    /** The size of the input, unless another is asked for. */
    long megabytes();

    /** The name of the folder that each peer writes. */
    String output();

    /** Writes an input of about so many bytes. */
    Answer prepare(Path data, long bytes) throws IOException;

    /** Croupier comes first. */
    List<Peer> peers(Path data) throws IOException;
}
