package dev.croupier.ui.report;

import dev.croupier.crd.StageStatus;
import dev.croupier.ui.report.GraphLayout.Node;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;

/** The stages as boxes, darker the longer they took. A graph that is wider than the page goes on below, as text does. */
final class Graph {
    private static final int MOST_LARGE_BOXES = 20;
    private static final int NAME_LENGTH = 23;
    private static final int MARGIN = 14;
    private static final Size LARGE = new Size(158, 60, 22, 12, 6);
    private static final Size SMALL = new Size(34, 24, 20, 8, 20);

    private final List<Node> nodes;
    private final Size size;
    private final long longest;
    private final int columns;

    private record Size(int width, int height, int across, int down, int columnsToABand) {}

    Graph(List<Stage> stages) {
        nodes = new GraphLayout(stages).nodes();
        size = stages.size() <= MOST_LARGE_BOXES ? LARGE : SMALL;
        longest = Math.max(1, stages.stream().mapToLong(Stage::millis).max().orElse(0));
        columns = nodes.stream().mapToInt(node -> node.column + 1).max().orElse(0);
    }

    Html html() {
        return Html.join(IntStream.iterate(0, first -> first < columns, first -> first + size.columnsToABand())
                .mapToObj(this::band));
    }

    /** Draws the whole graph's edges that touch the band's columns, and lets the picture's edge cut them off. */
    private Html band(int first) {
        int end = first + size.columnsToABand();
        List<Html> parts = new ArrayList<>();
        IntSummaryStatistics rows = new IntSummaryStatistics();
        for (Node node : nodes) {
            for (Node parent : node.parents) {
                if (parent.column < end && node.column >= first) {
                    parts.add(edge(parent, node));
                    rows.accept(parent.row);
                    rows.accept(node.column <= end ? node.row : parent.row);
                }
            }
            if (node.column >= first && node.column < end) {
                parts.add(box(node));
                rows.accept(node.row);
            }
        }
        int width = x(Math.min(columns, size.columnsToABand())) - size.across() + 2 * MARGIN;
        int height = y(rows.getMax() - rows.getMin() + 1) - size.down() + 4;
        return Html.of(
                "<svg width=\"%s\" height=\"%s\" viewBox=\"%s %s %s %s\">%s</svg>",
                width, height, x(first) - MARGIN, y(rows.getMin()) - 2, width, height, Html.join(parts.stream()));
    }

    private Html edge(Node parent, Node child) {
        int from = y(parent.row) + size.height() / 2;
        int to = y(child.row) + size.height() / 2;
        int bend = x(child.column) - size.across();
        int tip = x(child.column) - 1;
        int middle = (bend + tip - 5) / 2;
        return Html.of(
                "<path d=\"M%s %sH%sC%s %s %s %s %s %s\"/><path class=\"head\" d=\"M%s %sl-6 -3.5v7z\"/>",
                x(parent.column) + size.width(), from, bend, middle, from, middle, to, tip - 5, to, tip, to);
    }

    private Html box(Node node) {
        Stage stage = node.stage;
        StageStatus status = stage.status();
        String figures = stage.ran()
                ? Units.count(status.tasks().total(), "task") + " · " + Units.size(status.bytesOut()) + " out"
                : status.state();
        String time = stage.ran() ? Units.time(stage.millis()) : "";
        Html words = size.equals(SMALL)
                ? Html.of("<text class=\"id\" x=\"17\" y=\"16\" text-anchor=\"middle\">%s</text>", stage.id())
                : Html.of("""
                        <text class="id" x="10" y="18">Stage %s</text><text x="148" y="18" text-anchor="end">%s</text>
                        <text x="10" y="35">%s</text><text class="soft" x="10" y="51">%s</text>""", stage.id(), time, shorten(status.name()), figures);
        return Html.of(
                """
                <a href="#stage-%s" class="%s"><g transform="translate(%s %s)"><title>%s</title>
                <rect width="%s" height="%s" rx="7" fill-opacity="%s"/>%s</g></a>""",
                stage.id(),
                status.state(),
                x(node.column),
                y(node.row),
                String.join("\n", status.name(), figures, time).strip(),
                size.width(),
                size.height(),
                0.05 + 0.4 * stage.millis() / longest,
                words);
    }

    private static String shorten(String name) {
        return name.codePointCount(0, name.length()) <= NAME_LENGTH
                ? name
                : name.substring(0, name.offsetByCodePoints(0, NAME_LENGTH - 1)) + "…";
    }

    private int x(int column) {
        return column * (size.width() + size.across());
    }

    private int y(int row) {
        return row * (size.height() + size.down());
    }
}
