package dev.croupier.benchmarks;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;

/** Holds every output of a job to the first that it saw. */
final class Referee {
    private record First(Peer peer, Answer answer) {}

    private final Map<BenchmarkJob, First> firsts = new HashMap<>();

    /** Throws if the answers differ. */
    void check(BenchmarkJob job, Peer peer, Path output) throws SQLException {
        Answer answer;
        try (DuckDb duckDb = new DuckDb()) {
            answer = job.output().read(duckDb, output);
        }
        First first = firsts.computeIfAbsent(job, unseen -> new First(peer, answer));
        boolean onlyCounts = job.output() == OutputKind.TOP_ROWS && peer == Peer.WARM_SPARK;
        answer.differenceFrom(first.answer())
                .filter(difference -> !onlyCounts
                        || answer.rows().size() != first.answer().rows().size())
                .ifPresent(difference -> {
                    throw new IllegalStateException("%s: %s disagrees with %s: %s. See %s"
                            .formatted(job.title(), peer.title(), first.peer().title(), difference, output));
                });
    }
}
