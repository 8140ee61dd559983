package dev.croupier.benchmarks;

import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** An SVG with a row for each timing, and in it a mark for each peer's time as a multiple of Croupier's. */
final class Chart {
    private static final List<Peer> PEERS = List.of(Peer.DUCKDB, Peer.WARM_COMET, Peer.WARM_SPARK, Peer.COLD_SPARK);
    private static final int WIDTH = 820;
    private static final int LEFT = 220;
    private static final int RIGHT = WIDTH - 30;
    private static final int TOP = 104;
    private static final int ROW = 18;
    private static final int GAP = 12;

    private final StringBuilder svg = new StringBuilder();

    /** The ends of the axis, as powers of two. Both sides of Croupier's own time always show. */
    private final int lowest;

    private final int highest;

    private Chart(List<List<Timing>> groups) {
        lowest = Math.min(-2, (int) Math.floor(exponents(groups).min().orElse(0)));
        highest = Math.max(2, (int) Math.ceil(exponents(groups).max().orElse(0)));
    }

    /** Leaves a gap between groups. */
    static String of(List<List<Timing>> groups) {
        return new Chart(groups).draw(groups);
    }

    private String draw(List<List<Timing>> groups) {
        int bottom = TOP
                + groups.stream().mapToInt(group -> group.size() * ROW + GAP).sum();
        add(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d'"
                        + " font-family='sans-serif' font-size='12'>",
                WIDTH, bottom + 30);
        add("<rect width='%d' height='%d' fill='white'/>", WIDTH, bottom + 30);
        add("<text x='16' y='26' font-size='15' font-weight='bold'>Time as a multiple of Croupier's</text>");
        for (int i = 0; i < PEERS.size(); i++) {
            mark(PEERS.get(i), 22 + 110 * i, 46);
            label(34 + 110 * i, 46, "start", PEERS.get(i).title());
        }
        drawAxis(bottom);
        int y = TOP;
        for (List<Timing> group : groups) {
            y += GAP;
            for (Timing timing : group) {
                drawRow(timing, y);
                y += ROW;
            }
        }
        add("</svg>");
        return svg.toString();
    }

    private void drawAxis(int bottom) {
        add("<rect x='%d' y='%d' width='%.1f' height='%d' fill='#fbeeee'/>", LEFT, TOP, x(0) - LEFT, bottom - TOP);
        label(x(0) - 10, TOP - 32, "end", "← Croupier is slower");
        label(x(0) + 10, TOP - 32, "start", "Croupier is faster →");
        for (int exponent = lowest; exponent <= highest; exponent++) {
            add("<path d='M%.1f %dV%d' stroke='%s'/>", x(exponent), TOP, bottom, exponent == 0 ? "black" : "#dddddd");
            String tick = exponent < 0 ? "1/" + (1 << -exponent) : (1 << exponent) + "×";
            label(x(exponent), TOP - 10, "middle", tick);
            label(x(exponent), bottom + 12, "middle", tick);
        }
    }

    private void drawRow(Timing timing, int y) {
        label(LEFT - 12, y, "end", timing.work());
        add("<path d='M%d %dH%d' stroke='#e8e8e8'/>", LEFT, y, RIGHT);
        peers(timing).forEach(peer -> mark(peer, x(exponent(timing, peer)), y));
    }

    /** The shapes differ as well as the colours. */
    private void mark(Peer peer, double x, int y) {
        add(
                switch (peer) {
                    case COLD_SPARK ->
                        "<circle cx='%.1f' cy='%d' r='4.5' fill='white' stroke='#0072b2' stroke-width='2'/>";
                    case WARM_SPARK -> "<circle cx='%.1f' cy='%d' r='5' fill='#d55e00'/>";
                    case WARM_COMET -> "<path d='M%.1f %dm-4 -4h8v8h-8z' fill='#009e73'/>";
                    default -> "<path d='M%.1f %dm0 -5l5 5l-5 5l-5 -5z' fill='#777777'/>";
                },
                x,
                y);
    }

    private void label(double x, int y, String anchor, String text) {
        String escaped = text.replace("&", "&amp;").replace("<", "&lt;");
        add("<text x='%.1f' y='%d' text-anchor='%s'>%s</text>", x, y + 4, anchor, escaped);
    }

    private double x(double exponent) {
        return LEFT + (exponent - lowest) / (highest - lowest) * (RIGHT - LEFT);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void add(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }

    private static DoubleStream exponents(List<List<Timing>> groups) {
        return groups.stream()
                .flatMap(List::stream)
                .flatMapToDouble(timing -> peers(timing).mapToDouble(peer -> exponent(timing, peer)));
    }

    private static Stream<Peer> peers(Timing timing) {
        return PEERS.stream().filter(timing::has);
    }

    private static double exponent(Timing timing, Peer peer) {
        return Math.log(timing.ratio(peer)) / Math.log(2);
    }
}
