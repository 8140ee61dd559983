package dev.croupier.scheduler;

import java.util.stream.Stream;

/** Names a stage by what it computes, so that a scheduler recognizes the stages of the one before it. */
public record StageKey(String text) {
    private static final String MAP = "map-";
    private static final int BYTES = 8;

    public static StageKey ofShuffle(String shuffleId) {
        return new StageKey(MAP + Hashes.hex(Stream.of(shuffleId), BYTES));
    }

    public static StageKey ofAction(String actionId) {
        return new StageKey("result-" + Hashes.hex(Stream.of(actionId), BYTES));
    }

    public boolean writesShuffle() {
        return text.startsWith(MAP);
    }
}
