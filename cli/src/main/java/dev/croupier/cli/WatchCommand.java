package dev.croupier.cli;

import dev.croupier.cli.cluster.Cluster;
import dev.croupier.cli.cluster.Follower;
import dev.croupier.cli.cluster.RemoteJob;
import dev.croupier.crd.ShuffleJobStatus;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code croupier watch}. */
@Command(name = "watch", description = "Shows a progress bar for each stage of a job on the cluster, until it ends.")
final class WatchCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(paramLabel = "NAME", description = "The ShuffleJob.")
    String name = "";

    @Mixin
    ClusterOptions clusterOptions = new ClusterOptions();

    WatchCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException {
        try (Cluster cluster = clusterOptions.open()) {
            Progress progress = Progress.onCluster(terminal);
            ShuffleJobStatus status = new Follower(new RemoteJob(cluster, name), Follower.PATIENCE, progress.notes())
                    .follow(progress::show, () -> false)
                    .orElseThrow();
            progress.finish(status);
            return JobEnding.report(status, terminal.err());
        }
    }
}
