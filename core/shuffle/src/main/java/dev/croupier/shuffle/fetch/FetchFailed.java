package dev.croupier.shuffle.fetch;

import dev.croupier.proto.FetchFailure;
import dev.croupier.proto.MapLocation;
import java.io.IOException;
import java.util.List;

/** A task could not get its buckets, through no fault of its own. */
final class FetchFailed extends IOException {
    private final FetchFailure report;

    private FetchFailed(FetchFailure.Builder report) {
        super(report.getMessage());
        this.report = report.build();
    }

    /** The right server has answered that these outputs are gone, or has sent damaged bytes. */
    static FetchFailed lost(String shuffleId, List<MapLocation> outputs) {
        MapLocation first = outputs.get(0);
        return new FetchFailed(FetchFailure.newBuilder()
                .setKind(FetchFailure.Kind.MISSING_OR_CORRUPT)
                .setShuffleId(shuffleId)
                .addAllOutputs(outputs)
                .setMessage("the output of map " + first.getMapIndex() + " on volume " + first.getVolumeId()
                        + " is missing or damaged"
                        + (outputs.size() > 1 ? ", like that of " + (outputs.size() - 1) + " more" : "")));
    }

    /** Nothing is known of the outputs themselves. */
    static FetchFailed unreachable(String shuffleId, String message) {
        return new FetchFailed(FetchFailure.newBuilder()
                .setKind(FetchFailure.Kind.UNREACHABLE)
                .setShuffleId(shuffleId)
                .setMessage(message));
    }

    FetchFailure report() {
        return report;
    }
}
