package dev.croupier.sql.verbs;

import static java.util.Objects.requireNonNullElse;

import dev.croupier.crd.WriteStep;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.write.DataType;
import dev.croupier.files.write.FileLayout;
import dev.croupier.files.write.Value;
import dev.croupier.planner.algebra.PlanBuilder;
import dev.croupier.planner.algebra.Relation;
import dev.croupier.tables.model.TableField;
import dev.croupier.tables.model.TableSchema;
import dev.croupier.tables.read.TableSource;
import dev.croupier.tables.write.TableOutput;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A write in the mode {@code merge}, as three queries: for keys that come twice, for the files that hold one of the
 * keys, and for the other rows of those files together with the new ones.
 */
public final class MergeVerb {
    private static final int ROWS_SHOWN = 5;
    private static final String CHANGES = Schema.RESERVED_PREFIX + "changes";
    private static final String TARGET = Schema.RESERVED_PREFIX + "target";
    private static final String DELETES = Schema.RESERVED_PREFIX + "deletes";

    private final StepQueries queries;
    private final WriteStep step;
    private final TableOutput output;
    private final TableSource target;

    /** The numbers of the files to write again. Until they are found, as in an explanation, that is all. */
    private Predicate<Integer> touched = number -> true;

    public MergeVerb(StepQueries queries, WriteStep step, TableOutput output, TableSource target) {
        this.queries = queries;
        this.step = step;
        this.output = output;
        this.target = target;
    }

    /** Takes the checked SQL of each ordering. */
    public List<End> ends(List<String> sortBy) {
        PlanBuilder builder = queries.builder();
        List<Value> values = output.conform(stored(queries.input().schema()));
        List<String> names = values.stream().map(Value::name).toList();
        List<String> keys = StepQueries.atLeastOne(
                StepQueries.each(step.keys(), key -> Sql.identifier(FileLayout.column(names, "keys", key))), "keys");
        String deletes = step.deleteWhen() == null
                ? "false"
                : queries.parser()
                        .condition(StepQueries.required(step.deleteWhen(), "deleteWhen"))
                        .sql();
        queries.declare(
                CHANGES,
                builder.define(queries.bind(
                        "SELECT " + Sql.list(values, value -> value.column().from(value.sql())) + ", (" + deletes
                                + ") IS TRUE AS " + DELETES + " FROM " + StepQueries.INPUT,
                        null)));

        End unique = new End.Check(
                End.Show.of(
                        queries.step(),
                        queries.bind(
                                "SELECT " + String.join(", ", keys) + ", count(*) AS \"(rows)\" FROM " + CHANGES
                                        + " GROUP BY ALL HAVING count(*) > 1",
                                null),
                        ROWS_SHOWN,
                        builder),
                "several rows have the same keys, so it is not clear which is to count. Keep one of each with distinct. Such as");

        String join = " JOIN " + CHANGES + " new ON "
                + keys.stream()
                        .map(key -> "old." + key + " IS NOT DISTINCT FROM new." + key)
                        .collect(Collectors.joining(" AND "));
        declareTarget(number -> true);
        Relation files = queries.bind(
                "SELECT CAST(number AS VARCHAR) AS file FROM (SELECT DISTINCT " + TableSource.FILE_NUMBER.identifier()
                        + " AS number FROM " + TARGET + " old SEMI" + join + ")",
                null);

        declareTarget(number -> touched.test(number));
        String columns = Sql.list(names, Sql::identifier);
        Relation rows = queries.bind(
                "SELECT " + columns + " FROM " + TARGET + " old ANTI" + join + " UNION ALL SELECT " + columns + " FROM "
                        + CHANGES + " WHERE NOT " + DELETES,
                null);
        return List.of(
                unique,
                new End.Find(queries.step(), files, this::found),
                new End.WriteTable(queries.step(), rows, output.commit(), output.sink(rows.schema(), sortBy)));
    }

    private void declareTarget(Predicate<Integer> wanted) {
        PlanBuilder builder = queries.builder();
        queries.declare(TARGET, builder.define(builder.scan(queries.step(), new VersionedTable(target, wanted))));
    }

    private void found(List<List<String>> rows) {
        Set<Integer> numbers =
                rows.stream().map(row -> Integer.valueOf(row.get(0))).collect(Collectors.toSet());
        touched = numbers::contains;
        output.commit().replace(numbers.stream().map(target::locate).collect(Collectors.toSet()));
    }

    /** Without the columns that only {@code deleteWhen} has a use for. A row replaces a whole row, so none may be missing. */
    private Schema stored(Schema rows) {
        TableSchema table = output.base().schema();
        checkWhole(
                new DataType.Struct(
                        table.fields().stream().map(TableField::typed).toList()),
                new DataType.Struct(DataType.fieldsOf(rows)),
                "");
        String condition = requireNonNullElse(step.deleteWhen(), "");
        return new Schema(rows.columns().stream()
                .filter(column -> table.find(column.name()).isPresent()
                        || !Pattern.compile("(?i)(?<!\\w)" + Pattern.quote(column.name()) + "(?!\\w)")
                                .matcher(condition)
                                .find())
                .toList());
    }

    private void checkWhole(DataType wanted, DataType given, String prefix) {
        if (wanted instanceof DataType.Struct table && given instanceof DataType.Struct rows) {
            for (DataType.Field field : table.fields()) {
                DataType.Field found = rows.fields().stream()
                        .filter(each -> Sql.fold(each.name()).equals(Sql.fold(field.name())))
                        .findFirst()
                        .orElseThrow(
                                () -> JobFailure.invalidJob(
                                        "the rows lack the column " + prefix + field.name() + " of "
                                                + output.commit().table()
                                                + ", whose values a merge would lose. Join the table to keep them, or give it as NULL"));
                checkWhole(field.type(), found.type(), prefix + field.name() + ".");
            }
        } else if (wanted.parts().size() == given.parts().size()) {
            IntStream.range(0, wanted.parts().size())
                    .forEach(
                            i -> checkWhole(wanted.parts().get(i), given.parts().get(i), prefix));
        }
    }
}
