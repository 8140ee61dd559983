package dev.croupier.files.read;

import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Nesting;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import dev.croupier.files.parquet.Spread;
import dev.croupier.files.parquet.Values;
import dev.croupier.files.parquet.Widening;
import dev.croupier.files.values.Example;
import dev.croupier.files.values.Scalar;
import dev.croupier.files.values.Spellings;
import dev.croupier.lineage.TaskContext;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Has DuckDB read runs of row groups, each file with its own columns, which are then matched by name and cast. */
record ParquetScan(
        ScanColumns projection,
        Schema declared,
        List<Condition.Bounds> bounds,
        List<List<Slice<Input>>> slices,
        long bytes)
        implements Scan {
    /** A file, and the columns that it has. */
    record Input(InputFile file, Schema schema) implements Serializable {}

    /** The indexes of the needed columns among those of a file. */
    static Set<Integer> needed(ScanColumns projection, Schema inFile) {
        Set<String> names = projection.needed().stream().map(Sql::fold).collect(Collectors.toSet());
        return IntStream.range(0, inFile.columns().size())
                .filter(index ->
                        names.contains(Sql.fold(inFile.columns().get(index).name())))
                .boxed()
                .collect(Collectors.toSet());
    }

    /** Whether some bounds rule out all rows whose columns, by their index in the file, are spread so. */
    static boolean excludes(
            List<Condition.Bounds> bounds, ScanColumns projection, Schema inFile, IntFunction<Spread> spreads) {
        return bounds.stream()
                .anyMatch(wanted -> inFile.find(wanted.column())
                        .filter(stored -> projection
                                .inFiles()
                                .find(wanted.column())
                                .filter(own -> own.type().equals(stored.type()))
                                .isPresent())
                        .filter(stored ->
                                wanted.exclude(spreads.apply(inFile.columns().indexOf(stored))))
                        .isPresent());
    }

    @Override
    public OpenScan open(int partition, TaskContext task, Session session, Path folder) {
        ParquetRows rows = new ParquetRows(projection.schema(), task, session, folder);
        for (Slice<Input> slice : slices.get(partition)) {
            Input input = slice.file();
            rows.add(
                    input.file().stored(),
                    slice.start(),
                    slice.end(),
                    footer -> new ParquetRows.Reading(
                            needed(projection, input.schema()),
                            spreads -> excludes(bounds, projection, input.schema(), spreads),
                            values -> select(input, values, session),
                            values -> List.of()));
        }
        return rows;
    }

    private String select(Input input, Values values, Session session) {
        return projection.selectList(
                column -> input.schema()
                        .find(column.name())
                        .map(stored -> read(input, values, stored, column, session))
                        .orElse("NULL"),
                input.file().pathValues()::get);
    }

    /** The SQL of a stored column in the job's type. */
    private String read(Input input, Values values, Column stored, Column column, Session session) {
        int index = input.schema().columns().indexOf(stored);
        String value = values.column(
                index,
                column.type(),
                complaint -> ParquetRows.misfit(
                        input.file().path(), Sql.literal("column '" + column.name() + "' " + complaint)));
        String type = values.holdsTimes(index) && !stored.type().equals(column.type())
                ? session.describe("SELECT " + value + values.from())
                        .columns()
                        .get(0)
                        .type()
                : stored.type();
        return convert(input, value, type, column, session);
    }

    /** The SQL of a value in the column's type, which fails if the cast would change it. */
    private String convert(Input input, String value, String type, Column column, Session session) {
        boolean isDeclared = declared.find(column.name()).isPresent();
        boolean askedToRound = isDeclared && Widening.isFloating(column.type()) && !type.equals("VARCHAR");
        // A geometry has the same bytes whatever it is read as.
        boolean askedToRelabel = isDeclared && type.contains("GEOMETRY");
        if (type.equals(column.type())
                || type.equals(Widening.UNTYPED)
                || column.type().equals("VARCHAR")
                || askedToRound
                || askedToRelabel) {
            return value;
        }
        String checked = column.type().contains("VARIANT") ? Nesting.checked(value) : value;
        String converted = "TRY_CAST(" + checked + " AS " + column.type() + ")";
        String fits = "TRY_CAST(" + converted + " AS " + type + ") IS NOT DISTINCT FROM " + value;
        if (type.equals("VARCHAR") && Spellings.PLAIN.declared(column.type(), session) instanceof Scalar scalar) {
            converted = scalar.value(value);
            fits = scalar.fits(value);
        }
        String complaint = "'the value ''' || left(CAST(" + value + " AS VARCHAR), " + Example.SHOWN_LENGTH + ") || "
                + Sql.literal("' in column '" + column.name() + "' does not fit " + column.type()
                        + ". Give the column a type that holds it in columns");
        return "CASE WHEN " + fits + " THEN " + converted + " ELSE "
                + ParquetRows.misfit(input.file().path(), complaint) + " END";
    }
}
