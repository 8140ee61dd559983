package dev.croupier.sql.verbs;

import static java.util.Objects.requireNonNullElse;

import dev.croupier.crd.JoinStep;
import dev.croupier.crd.JoinType;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.planner.algebra.Relation;
import dev.croupier.planner.bind.QueryError;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The verb {@code join}. */
public record JoinVerb(StepQueries queries, JoinStep step) {
    private static final String WITH = Schema.RESERVED_PREFIX + "with";

    /** Takes the name of the step's input, if it has one. */
    public Relation bind(@Nullable String inputName) {
        String with = step.with();
        if (with == null) {
            throw JobFailure.invalidJob("`with` is missing: name the step to join with.");
        }
        Schema other = queries.with(with, WITH);
        String left = requireNonNullElse(inputName, StepQueries.INPUT);
        String right = requireNonNullElse(step.as(), with);
        if (Sql.fold(left).equals(Sql.fold(right))) {
            throw JobFailure.invalidJob("both sides go by the name " + left + ". Give the second another with `as`.");
        }
        JoinType type = requireNonNullElse(step.type(), JoinType.INNER);
        Schema own = queries.input().schema();
        List<String> using = StepQueries.each(step.using(), text -> {
            String name = own.find(text).isPresent()
                    ? text
                    : queries.parser().item(text).column().orElse(text);
            checkHas(own, requireNonNullElse(inputName, "the input"), name);
            checkHas(other, right, name);
            return name;
        });
        String from = " FROM " + StepQueries.INPUT + " AS " + Sql.identifier(left) + " " + type.name() + " JOIN " + WITH
                + " AS " + Sql.identifier(right) + condition(type, using);
        try {
            return queries.bind(
                    "SELECT " + (step.select() == null ? "*" : queries.items(step.select(), "select")) + from,
                    step.partitions());
        } catch (QueryError error) {
            throw inputName != null || step.match() == null
                    ? error
                    : error.saying(error.getMessage()
                            + "\nThe step that feeds this join has no name. To refer to its side, give that step one.");
        }
    }

    private String condition(JoinType type, List<String> using) {
        String match = step.match();
        int given = (using.isEmpty() ? 0 : 1) + (match == null ? 0 : 1);
        if (type == JoinType.CROSS && given > 0) {
            throw JobFailure.invalidJob("a cross join takes neither using nor match.");
        } else if (type == JoinType.CROSS) {
            return "";
        } else if (given != 1) {
            throw JobFailure.invalidJob("a join takes exactly one of using and match.");
        }
        return match == null
                ? " USING (" + Sql.list(using, Sql::identifier) + ")"
                : " ON ("
                        + queries.parser()
                                .condition(StepQueries.required(match, "match"))
                                .sql() + ")";
    }

    private static void checkHas(Schema side, String alias, String column) {
        if (side.find(column).isEmpty()) {
            throw JobFailure.invalidJob("using names " + Sql.identifier(column) + ", but " + alias + " has only "
                    + String.join(", ", side.names()) + ". For keys of different names use match.");
        }
    }
}
