package dev.croupier.sql.verbs;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.croupier.crd.UnionStep;
import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Schema;
import dev.croupier.failure.JobFailure;
import dev.croupier.planner.algebra.Relation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The verb {@code union}: {@code UNION ALL BY NAME}. */
public record UnionVerb(StepQueries queries, UnionStep step) {
    private static final Pattern GEOMETRY = Pattern.compile("\\bGEOMETRY(?:\\('(?:[^']++|'')*+'\\))?(?=[,)\\[]|$)");

    public Relation bind() {
        List<String> with = requireNonNullElse(step.with(), List.of());
        if (with.isEmpty()) {
            throw JobFailure.invalidJob("`with` is missing: list the steps whose rows to add.");
        }
        Map<String, Schema> sides =
                new LinkedHashMap<>(Map.of("the input", queries.input().schema()));
        StringBuilder query = new StringBuilder("FROM " + StepQueries.INPUT);
        for (int i = 0; i < with.size(); i++) {
            String table = Schema.RESERVED_PREFIX + "with_" + i;
            sides.put(with.get(i), queries.with(with.get(i), table));
            query.append(" UNION ALL BY NAME FROM ").append(table);
        }
        Relation union = queries.bind(query.toString(), null);
        sides.forEach((name, side) -> check(name, side, union.schema()));
        return union;
    }

    /** DuckDB gives all geometries the system of the first input, and one with none is in longitude and latitude. */
    private void check(String name, Schema side, Schema union) {
        for (Column column : union.columns()) {
            Optional<Column> own = side.find(column.name());
            if (own.isEmpty() && !Boolean.TRUE.equals(step.allowMissingColumns())) {
                throw JobFailure.invalidJob(name + " has no column " + column.identifier()
                        + ". Set allowMissingColumns: true to fill it with NULL.");
            }
            if (own.isPresent() && !geometries(column).containsAll(geometries(own.get()))) {
                throw JobFailure.invalidJob("the geometry in " + column.identifier() + " of " + name
                        + " has another coordinate system than in the other inputs. Give all one, with st_setcrs.");
            }
        }
    }

    private static Set<String> geometries(Column column) {
        return GEOMETRY.matcher(column.type()).results().map(MatchResult::group).collect(toSet());
    }
}
