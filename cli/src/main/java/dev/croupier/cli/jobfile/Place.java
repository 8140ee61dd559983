package dev.croupier.cli.jobfile;

import dev.croupier.failure.JobFailure;
import org.snakeyaml.engine.v2.nodes.Node;

/**
 * Where a value is, for a message.
 *
 * @param step the step that holds it, or nothing
 * @param field its path, from that step or else from the top
 */
record Place(String file, String step, String field) {
    Place field(String name) {
        return new Place(file, step, field.isEmpty() ? name : field + "." + name);
    }

    Place inStep(String label) {
        return new Place(file, label, "");
    }

    JobFailure wrong(Node node, String problem) {
        return JobFailure.invalidJob(file + ", line "
                + node.getStartMark().map(mark -> mark.getLine() + 1).orElse(1) + ": "
                + (step.isEmpty() ? "" : step + ": ") + (field.isEmpty() ? "" : field + ": ") + problem);
    }
}
