package dev.croupier.shuffle.server;

import com.google.common.collect.Lists;
import dev.croupier.proto.MapLocation;
import dev.croupier.proto.ShuffleDescriptor;
import dev.croupier.shuffle.format.MergedFile;
import dev.croupier.shuffle.format.MergedFileWriter;
import dev.croupier.shuffle.format.ShuffleVolume;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import org.slf4j.LoggerFactory;

/** Merges a volume's outputs in the background once somebody asks about them, which shows that they were accepted. */
final class Merger {
    private final ShuffleVolume volume;
    private final Executor background;

    /** The attempts that have had their turn. */
    private final Set<String> seen = new HashSet<>();

    Merger(ShuffleVolume volume, Executor background) {
        this.volume = volume;
        this.background = background;
    }

    synchronized void consider(ShuffleDescriptor shuffle, List<MapLocation> outputs) {
        if (!MergedFile.mayPay(shuffle, outputs.size())) {
            return;
        }
        List<MapLocation> fresh = outputs.stream()
                .filter(output -> !seen.contains(output.getAttemptId()))
                .toList();
        for (List<MapLocation> members : Lists.partition(fresh, MergedFile.MOST_MEMBERS)) {
            if (MergedFile.mayPay(shuffle, members.size())) {
                members.forEach(member -> seen.add(member.getAttemptId()));
                background.execute(() -> merge(shuffle, members));
            }
        }
    }

    private void merge(ShuffleDescriptor shuffle, List<MapLocation> members) {
        try {
            MergedFileWriter.write(volume, shuffle, members);
        } catch (IOException e) {
            LoggerFactory.getLogger(Merger.class)
                    .info("Leaving some outputs of shuffle {} as they are: {}", shuffle.getId(), e.toString());
        }
    }
}
