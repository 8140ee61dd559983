package dev.croupier.ui.report;

import dev.croupier.crd.StageStatus;
import dev.croupier.ui.report.GraphLayout.Node;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Locale;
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

    record Band(int width, int height, int left, int top, List<Edge> edges, List<Box> boxes) {}

    /** Two SVG paths. */
    record Edge(String line, String head) {}

    record Box(
            TimedStage stage,
            int x,
            int y,
            Size size,
            boolean isLarge,
            String opacity,
            String label,
            String figures,
            String time) {}

    record Size(int width, int height, int across, int down, int columnsToABand) {}

    Graph(List<TimedStage> stages) {
        nodes = new GraphLayout(stages).nodes();
        size = stages.size() <= MOST_LARGE_BOXES ? LARGE : SMALL;
        longest =
                Math.max(1, stages.stream().mapToLong(TimedStage::millis).max().orElse(0));
        columns = nodes.stream().mapToInt(node -> node.column + 1).max().orElse(0);
    }

    List<Band> bands() {
        return IntStream.iterate(0, first -> first < columns, first -> first + size.columnsToABand())
                .mapToObj(this::band)
                .toList();
    }

    /** Draws the whole graph's edges that touch the band's columns, and lets the picture's edge cut them off. */
    private Band band(int first) {
        int end = first + size.columnsToABand();
        List<Edge> edges = new ArrayList<>();
        List<Box> boxes = new ArrayList<>();
        IntSummaryStatistics rows = new IntSummaryStatistics();
        for (Node node : nodes) {
            for (Node parent : node.parents) {
                if (parent.column < end && node.column >= first) {
                    edges.add(edge(parent, node));
                    rows.accept(parent.row);
                    rows.accept(node.column <= end ? node.row : parent.row);
                }
            }
            if (node.column >= first && node.column < end) {
                boxes.add(box(node));
                rows.accept(node.row);
            }
        }
        int width = x(Math.min(columns, size.columnsToABand())) - size.across() + 2 * MARGIN;
        int height = y(rows.getMax() - rows.getMin() + 1) - size.down() + 4;
        return new Band(width, height, x(first) - MARGIN, y(rows.getMin()) - 2, edges, boxes);
    }

    private Edge edge(Node parent, Node child) {
        int from = y(parent.row) + size.height() / 2;
        int to = y(child.row) + size.height() / 2;
        int bend = x(child.column) - size.across();
        int tip = x(child.column) - 1;
        int middle = (bend + tip - 5) / 2;
        return new Edge(
                "M%s %sH%sC%s %s %s %s %s %s"
                        .formatted(x(parent.column) + size.width(), from, bend, middle, from, middle, to, tip - 5, to),
                "M%s %sl-6 -3.5v7z".formatted(tip, to));
    }

    private Box box(Node node) {
        TimedStage stage = node.stage;
        StageStatus status = stage.status();
        String figures = stage.ran()
                ? Units.count(status.tasks().total(), "task") + " · " + Units.size(status.bytesOut()) + " out"
                : status.state();
        return new Box(
                stage,
                x(node.column),
                y(node.row),
                size,
                size.equals(LARGE),
                String.format(Locale.ROOT, "%.2f", 0.05 + 0.4 * stage.millis() / longest),
                shorten(status.name()),
                figures,
                stage.ran() ? Units.time(stage.millis()) : "");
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
