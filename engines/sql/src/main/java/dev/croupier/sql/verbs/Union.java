package dev.croupier.sql.verbs;

import dev.croupier.crd.UnionStep;
import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.sql.expression.Scope;
import dev.croupier.sql.plan.Planner;
import dev.croupier.sql.plan.Relation;
import dev.croupier.sql.task.StepLabel;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** {@code UNION ALL BY NAME}: the partitions of each input in turn, with no shuffle. */
public record Union(List<Schema> inputs, Schema schema) implements Verb {
    private static final Pattern GEOMETRY = Pattern.compile("\\bGEOMETRY(?:\\('(?:[^']++|'')*+'\\))?(?=[,)\\[]|$)");

    /** Takes the schemas of the step's input and of those in {@code with}, each with the name that messages use. */
    public static Union check(UnionStep step, List<Scope.Side> sides, StepChecker checker) {
        List<Schema> inputs = sides.stream().map(Scope.Side::schema).toList();
        Schema schema = checker.describe(
                inputs.stream().map(StepChecker::empty).collect(Collectors.joining(" UNION ALL BY NAME ")));
        for (Scope.Side side : Boolean.TRUE.equals(step.allowMissingColumns()) ? List.<Scope.Side>of() : sides) {
            for (Column column : schema.columns()) {
                if (side.schema().find(column.name()).isEmpty()) {
                    throw JobFailure.invalidJob(side.alias() + " has no column " + column.identifier()
                            + ". Set allowMissingColumns: true to fill it with NULL.");
                }
            }
        }
        sides.forEach(side -> checkKeepsCoordinateSystems(side, schema));
        return new Union(inputs, schema);
    }

    /** DuckDB gives all geometries the system of the first input, and one with none is in longitude and latitude. */
    private static void checkKeepsCoordinateSystems(Scope.Side side, Schema union) {
        for (Column column : side.schema().columns()) {
            Set<String> merged = geometries(union.find(column.name()).orElseThrow());
            if (!merged.containsAll(geometries(column))) {
                throw JobFailure.invalidJob("the geometry in " + column.identifier() + " of " + side.alias()
                        + " has another coordinate system than in the other inputs. Give all one, with st_setcrs.");
            }
        }
    }

    private static Set<String> geometries(Column column) {
        return GEOMETRY.matcher(column.type()).results().map(MatchResult::group).collect(Collectors.toSet());
    }

    @Override
    public Set<String> needs(int input, Set<String> needed) {
        return needed.stream()
                .flatMap(name -> inputs.get(input).find(name).stream())
                .map(Column::name)
                .collect(Collectors.toSet());
    }

    /** All inputs take a filter or none does, and a value must be the same before its cast as after. */
    @Override
    public Optional<String> filterColumn(int input, String column) {
        Optional<String> type = schema.find(column).map(Column::type);
        return inputs.stream()
                        .allMatch(each -> each.find(column).map(Column::type).equals(type))
                ? inputs.get(input).find(column).map(Column::name)
                : Optional.empty();
    }

    @Override
    public Relation plan(Planner planner, StepLabel step, List<Relation> inputs, Set<String> needed) {
        return Relation.union(step, inputs, schema, (input, from) -> "SELECT " + aligned(input) + " FROM " + from);
    }

    private String aligned(Schema input) {
        return Sql.list(
                schema.columns(),
                column -> column.from(
                        input.find(column.name()).map(Column::identifier).orElse("NULL")));
    }
}
