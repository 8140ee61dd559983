package dev.croupier.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The seconds of each round of one piece of work, for Croupier and for the other peers that ran it. */
record Timing(String work, Map<Peer, List<Double>> seconds) {
    static <T> double geometricMean(List<T> items, ToDoubleFunction<T> ratio) {
        return Math.exp(
                items.stream().mapToDouble(ratio).map(Math::log).average().orElseThrow());
    }

    boolean has(Peer peer) {
        return seconds.containsKey(peer);
    }

    List<Double> rounds(Peer peer) {
        return requireNonNull(seconds.get(peer), peer::title);
    }

    double median(Peer peer) {
        List<Double> sorted = rounds(peer).stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    /** The peer's time as a multiple of Croupier's, so above 1 where Croupier is faster. */
    double ratio(Peer peer) {
        return median(peer) / median(Peer.CROUPIER);
    }
}
