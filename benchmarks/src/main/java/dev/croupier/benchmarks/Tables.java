package dev.croupier.benchmarks;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Results as Markdown. */
final class Tables {
    private static final int WORST_LOSSES = 5;

    private Tables() {}

    static String section(Result result) {
        return (result.timings().isEmpty() ? "" : timings(result.timings()) + "\n") + result.notes();
    }

    static String targets(List<Target> targets) {
        StringBuilder table = new StringBuilder(heading(List.of("Work", "Ratio of times", "Target", "Measured", "")));
        for (Target target : targets) {
            String bound = target.bound() == Target.Bound.AT_LEAST ? "at least " : "at most ";
            table.append(row(List.of(
                    target.work(),
                    target.ratio(),
                    bound
                            + BigDecimal.valueOf(target.limit())
                                    .stripTrailingZeros()
                                    .toPlainString(),
                    number(target.measured()),
                    target.met() ? "met" : "**missed**")));
        }
        return table.toString();
    }

    /** For each peer, the work in which it beat Croupier, with the worst first. */
    static String losses(List<Timing> timings) {
        StringBuilder table =
                new StringBuilder(heading(List.of("Peer", "Faster than Croupier in", "Croupier ÷ the peer, at worst")));
        for (Peer peer : peersOf(timings)) {
            List<Timing> shared =
                    timings.stream().filter(timing -> timing.has(peer)).toList();
            List<String> lost = shared.stream()
                    .filter(timing -> timing.ratio(peer) < 1)
                    .sorted(Comparator.comparingDouble(timing -> timing.ratio(peer)))
                    .map(timing -> timing.work() + " (" + number(1 / timing.ratio(peer)) + "×)")
                    .toList();
            table.append(row(List.of(
                    peer.title(),
                    lost.size() + " of " + shared.size(),
                    String.join("; ", lost.subList(0, Math.min(WORST_LOSSES, lost.size()))))));
        }
        return table.toString();
    }

    /** To three digits. */
    static String number(double value) {
        return new BigDecimal(String.format(Locale.ROOT, "%.3g", value)).toPlainString();
    }

    static String timings(List<Timing> timings) {
        List<Peer> others = peersOf(timings);
        List<String> titles = new ArrayList<>(List.of("Seconds", "Croupier", "its range"));
        others.forEach(peer -> titles.add(peer.title()));
        StringBuilder table = new StringBuilder(heading(titles));
        for (Timing timing : timings) {
            List<String> cells = new ArrayList<>(
                    List.of(timing.work(), number(timing.median(Peer.CROUPIER)), range(timing.rounds(Peer.CROUPIER))));
            others.forEach(peer -> cells.add(timing.has(peer) ? beside(timing, peer) : ""));
            table.append(row(cells));
        }
        return table.toString();
    }

    private static List<Peer> peersOf(List<Timing> timings) {
        return Stream.of(Peer.COLD_SPARK, Peer.WARM_SPARK, Peer.WARM_COMET, Peer.DUCKDB)
                .filter(peer -> timings.stream().anyMatch(timing -> timing.has(peer)))
                .toList();
    }

    private static String range(List<Double> rounds) {
        return rounds.size() == 1
                ? "one run"
                : number(Collections.min(rounds)) + " to " + number(Collections.max(rounds));
    }

    /** DuckDB is the floor, so only a loss to Spark is set in bold. */
    private static String beside(Timing timing, Peer peer) {
        String cell = number(timing.median(peer)) + " (" + number(timing.ratio(peer)) + "×)";
        return peer != Peer.DUCKDB && timing.ratio(peer) < 1 ? "**" + cell + "**" : cell;
    }

    private static String heading(List<String> titles) {
        return row(titles) + "|---".repeat(titles.size()) + "|\n";
    }

    private static String row(List<String> cells) {
        return "| " + String.join(" | ", cells) + " |\n";
    }
}
