package dev.croupier.ui.report;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Gives each stage a cell of a grid, to the right of its parents. A stage's row is kept free as far as its last
 * child, so that no edge runs behind a stage.
 */
final class GraphLayout {
    private final Map<Integer, Node> nodes = new TreeMap<>();

    static final class Node {
        final TimedStage stage;
        final List<Node> parents = new ArrayList<>();
        final List<Node> children = new ArrayList<>();
        int column;
        int row;

        private Node(TimedStage stage) {
            this.stage = stage;
        }
    }

    private record Cell(int column, int row) {}

    /** A parent that the status no longer lists is left out. */
    GraphLayout(List<TimedStage> stages) {
        stages.forEach(stage -> nodes.put(stage.id(), new Node(stage)));
        for (Node node : nodes.values()) {
            node.stage.status().parents().stream()
                    .distinct()
                    .filter(nodes::containsKey)
                    .forEach(id -> {
                        Node parent = requireNonNull(nodes.get(id));
                        node.parents.add(parent);
                        parent.children.add(node);
                    });
        }
        List<Node> ordered = parentsFirst();
        ordered.forEach(node -> node.parents.forEach(parent -> node.column = Math.max(node.column, parent.column + 1)));
        // A stage with time to spare goes beside its first child, which keeps edges short.
        for (int i = ordered.size() - 1; i >= 0; i--) {
            Node node = ordered.get(i);
            node.children.stream().mapToInt(child -> child.column - 1).min().ifPresent(column -> node.column = column);
        }
        ordered.sort(Comparator.<Node>comparingInt(node -> node.column).thenComparing(node -> node.parents.isEmpty()));
        Set<Cell> taken = new HashSet<>();
        ordered.forEach(node -> place(node, taken));
    }

    List<Node> nodes() {
        return List.copyOf(nodes.values());
    }

    private List<Node> parentsFirst() {
        Map<Node, Integer> waiting = new HashMap<>();
        List<Node> ordered = new ArrayList<>();
        nodes.values().stream().filter(node -> node.parents.isEmpty()).forEach(ordered::add);
        for (int i = 0; i < ordered.size(); i++) {
            for (Node child : ordered.get(i).children) {
                if (waiting.merge(child, 1, Integer::sum) == child.parents.size()) {
                    ordered.add(child);
                }
            }
        }
        return ordered;
    }

    private static void place(Node node, Set<Cell> taken) {
        int until = node.children.stream().mapToInt(child -> child.column).max().orElse(node.column + 1);
        node.row = node.parents.stream().mapToInt(parent -> parent.row).min().orElse(0);
        while (IntStream.range(node.column, until).anyMatch(column -> taken.contains(new Cell(column, node.row)))) {
            node.row++;
        }
        IntStream.range(node.column, until).forEach(column -> taken.add(new Cell(column, node.row)));
    }
}
