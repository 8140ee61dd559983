package dev.croupier.tables.read;

import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.read.ParquetRows;
import dev.croupier.lineage.TaskContext;
import dev.croupier.storage.Location;
import dev.croupier.tables.model.Deletes;
import dev.croupier.tables.model.LiveFile;
import dev.croupier.tables.model.StoredColumns;
import dev.croupier.tables.model.TableField;
import dev.croupier.tables.model.TableFiles;
import dev.croupier.tables.model.TableSchema;
import java.io.BufferedWriter;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.roaringbitmap.longlong.LongIterator;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** Turns the deletes of a task's files into conditions on their rows. A file of deletes is fetched once for all. */
final class DeletedRows {
    private static final int PORTABLE_BITMAP = 1681511377;
    private static final TableSchema POSITIONS = new TableSchema(
            List.of(
                    TableField.leaf("file_path", "VARCHAR", new TableField.Stored(2147483546, "file_path")),
                    TableField.leaf("pos", "BIGINT", new TableField.Stored(2147483545, "pos"))),
            TableSchema.Matching.ID_OR_NAME);

    private final TableFiles files;
    private final TaskContext task;
    private final Session session;
    private final Map<Location, String> queries = new HashMap<>();

    DeletedRows(TableFiles files, TaskContext task, Session session) {
        this.files = files;
        this.task = task;
        this.session = session;
    }

    /** The columns whose values decide whether a row of the file is deleted. */
    static Stream<TableField> columnsFor(LiveFile file) {
        return file.deletes().stream()
                .flatMap(deletes -> deletes instanceof Deletes.Equalities equal
                        ? equal.columns().fields().stream()
                        : Stream.empty());
    }

    /** What a row that still counts meets, given the SQL of a column in it. */
    List<String> conditions(LiveFile file, Function<TableField, String> column) {
        List<String> positions = new ArrayList<>();
        Map<TableSchema, List<String>> values = new LinkedHashMap<>();
        for (Deletes deletes : file.deletes()) {
            if (deletes instanceof Deletes.StoredVector vector) {
                positions.add(positions(checked(vector), file));
            } else if (deletes instanceof Deletes.InlineVector vector) {
                positions.add(positions(Base64.getDecoder().decode(vector.bitmap()), file));
            } else if (deletes instanceof Deletes.Positions listed) {
                positions.add("SELECT pos FROM (" + query(listed.file(), POSITIONS) + ") WHERE file_path = "
                        + Sql.literal(listed.dataPath()));
            } else if (deletes instanceof Deletes.Equalities equal) {
                values.computeIfAbsent(equal.columns(), first -> new ArrayList<>())
                        .add(query(equal.file(), equal.columns()));
            }
        }
        List<String> conditions = new ArrayList<>();
        if (!positions.isEmpty()) {
            conditions.add("file.file_row_number NOT IN (" + String.join(" UNION ALL ", positions) + ")");
        }
        values.forEach((columns, lists) ->
                conditions.add("NOT EXISTS (FROM (" + String.join(" UNION ALL ", lists) + ") AS deleted WHERE "
                        + columns.fields().stream()
                                .map(field -> "deleted." + Sql.identifier(field.name()) + " IS NOT DISTINCT FROM "
                                        + column.apply(field))
                                .collect(Collectors.joining(" AND "))
                        + ")"));
        return conditions;
    }

    private String query(Location file, TableSchema columns) {
        return queries.computeIfAbsent(file, first -> {
            Schema schema =
                    new Schema(columns.fields().stream().map(TableField::column).toList());
            ParquetRows rows = new ParquetRows(schema, task, session, files.scratch());
            long before = task.metrics().recordsRead();
            rows.add(files.existing(file), 0, Long.MAX_VALUE, footer -> {
                StoredColumns stored = new StoredColumns(footer, file.toString(), columns.matching());
                return new ParquetRows.Reading(
                        columns.fields().stream()
                                .map(field -> stored.indexOf(field)
                                        .orElseThrow(() -> JobFailure.badData(file + " deletes rows by " + field.name()
                                                + ", and has no such column")))
                                .collect(Collectors.toSet()),
                        spreads -> false,
                        values -> Sql.list(
                                columns.fields(), field -> field.column().from(stored.read(field, values))),
                        values -> List.of());
            });
            // They are no rows of the table.
            task.metrics().addRead(before - task.metrics().recordsRead(), 0);
            return rows.query();
        });
    }

    private byte[] checked(Deletes.StoredVector vector) {
        ByteBuffer framed =
                ByteBuffer.wrap(files.read(files.existing(vector.file()), vector.offset(), vector.length()));
        int length = vector.length() - 2 * Integer.BYTES;
        if (length >= 0 && framed.limit() == vector.length() && framed.getInt() == length) {
            byte[] bitmap = new byte[length];
            CRC32 checksum = new CRC32();
            framed.get(bitmap);
            checksum.update(bitmap);
            if (framed.getInt() == (int) checksum.getValue()) {
                return bitmap;
            }
        }
        throw JobFailure.badData(
                "the deletion vector at byte " + vector.offset() + " of " + vector.file() + " is damaged");
    }

    /** A bitmap may hold more numbers than the heap would, so they go to DuckDB through a file. */
    private String positions(byte[] bitmap, LiveFile file) {
        if (bitmap.length < Integer.BYTES
                || ByteBuffer.wrap(bitmap).order(ByteOrder.LITTLE_ENDIAN).getInt() != PORTABLE_BITMAP) {
            throw JobFailure.badData("the deletion vector of " + file.location() + " is not a portable Roaring bitmap");
        }
        Path list = files.scratch().resolve(UUID.randomUUID() + ".csv");
        try (BufferedWriter lines = Files.newBufferedWriter(list)) {
            Roaring64NavigableMap deleted = new Roaring64NavigableMap();
            deleted.deserializePortable(
                    new DataInputStream(new ByteArrayInputStream(bitmap, Integer.BYTES, bitmap.length)));
            for (LongIterator rows = deleted.getLongIterator(); rows.hasNext(); ) {
                lines.write(rows.next() + "\n");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return "SELECT pos FROM read_csv(" + Sql.literal(list.toString())
                + ", columns = {'pos': 'BIGINT'}, header = false, auto_detect = false, hive_partitioning = false)";
    }
}
