package dev.croupier.cli.jobfile;

import static java.util.Objects.requireNonNull;

import dev.croupier.failure.JobFailure;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;

/** Refuses a file that is too deep or too large to walk, before anything recurses into it. Aliases count as copies. */
final class YamlDepth {
    /** A job's deepest field, in a pod's affinity, is at a dozen. */
    static final int MOST_LEVELS = 100;

    /** More than the API server would take. */
    static final int MOST_VALUES = 3_000_000;

    /** A list or a mapping, as far as it has been read. */
    private static final class Extent {
        int levels = 1;
        long values = 1;
        boolean whole;
    }

    private final Path file;
    private final Deque<Extent> open = new ArrayDeque<>();
    private final Map<Anchor, Extent> anchors = new HashMap<>();

    private YamlDepth(Path file) {
        this.file = file;
    }

    static void check(Path file, Iterable<Event> events) {
        events.forEach(new YamlDepth(file)::read);
    }

    private void read(Event event) {
        if (event instanceof CollectionStartEvent start) {
            Extent extent = new Extent();
            start.getAnchor().ifPresent(anchor -> anchors.put(anchor, extent));
            checkDepth(extent, event);
            open.push(extent);
        } else if (event instanceof CollectionEndEvent) {
            Extent extent = open.pop();
            extent.whole = true;
            include(extent.levels, extent.values, event);
        } else if (event instanceof AliasEvent alias && anchors.containsKey(alias.getAlias())) {
            Extent extent = requireNonNull(anchors.get(alias.getAlias()));
            if (!extent.whole) {
                throw refusal(event, "the alias *" + alias.getAlias() + " is inside what it stands for.");
            }
            checkDepth(extent, event);
            include(extent.levels, extent.values, event);
        } else if (event instanceof NodeEvent scalar) {
            if (event instanceof ScalarEvent) {
                scalar.getAnchor().ifPresent(anchors::remove);
            }
            include(0, 1, event);
        }
    }

    private void checkDepth(Extent inner, Event event) {
        if (open.size() + inner.levels > MOST_LEVELS) {
            throw refusal(
                    event,
                    "lists and mappings are nested more than " + MOST_LEVELS
                            + " deep. If the brackets are meant as text, put quotes around them.");
        }
    }

    private void include(int levels, long values, Event event) {
        Extent outer = open.peek();
        if (outer != null) {
            outer.levels = Math.max(outer.levels, levels + 1);
            outer.values += values;
            if (outer.values > MOST_VALUES) {
                throw refusal(event, "with its aliases spelled out, the file has over " + MOST_VALUES + " values.");
            }
        }
    }

    private JobFailure refusal(Event event, String problem) {
        return JobFailure.invalidJob(
                file + ", line " + (event.getStartMark().orElseThrow().getLine() + 1) + ": " + problem);
    }
}
