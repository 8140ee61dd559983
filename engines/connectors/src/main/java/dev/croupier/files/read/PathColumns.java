package dev.croupier.files.read;

import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.values.Spellings;
import dev.croupier.files.values.ValueType;
import dev.croupier.storage.Hive;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The columns that come from the paths of files: one for each key of {@code key=value} folders, and the file's name. */
final class PathColumns {
    private static final List<String> TYPES = List.of("BIGINT", "DOUBLE", "DATE", "TIMESTAMP", "BOOLEAN");

    private final List<Column> columns = new ArrayList<>();
    private final List<Map<String, Hive.Partition>> folders = new ArrayList<>();

    /** For each column, the SQL literal of each file. */
    private final List<List<String>> literals = new ArrayList<>();

    PathColumns(
            List<String> paths,
            Optional<String> filenameColumn,
            Declared declared,
            Spellings spellings,
            Session session) {
        Map<String, String> keys = new LinkedHashMap<>();
        paths.forEach(path -> folders.add(parse(path, keys)));
        keys.values().forEach(key -> addFolderColumn(key, paths, declared, spellings, session));
        filenameColumn.ifPresent(name -> {
            if (name.isEmpty() || keys.containsKey(Sql.fold(name))) {
                throw nameTaken(name);
            }
            columns.add(new Column(name, "VARCHAR"));
            literals.add(paths.stream().map(Sql::literal).toList());
        });
    }

    static JobFailure nameTaken(String filenameColumn) {
        return JobFailure.invalidJob(
                "filenameColumn needs a name that no other column has, not '" + filenameColumn + "'");
    }

    Schema schema() {
        return new Schema(columns);
    }

    /** The SQL literal of each column for one file. Each has still to be cast to its column's type. */
    List<String> literalsOf(int file) {
        return literals.stream().map(column -> column.get(file)).toList();
    }

    Map<String, ColumnStatistics> statistics() {
        Map<String, ColumnStatistics> statistics = new HashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            statistics.put(
                    columns.get(i).name(),
                    ColumnStatistics.unknown(columns.get(i).type())
                            .withDistinct(new HashSet<>(literals.get(i)).size()));
        }
        return statistics;
    }

    boolean hasFolder(int file, String key) {
        return folders.get(file).containsKey(Sql.fold(key));
    }

    /** The files whose rows may meet all the conditions. */
    List<Integer> prune(List<Condition> conditions, Session session) {
        List<Boolean> met = Condition.mayHold(conditions, schema(), literals::get, folders.size(), session);
        return IntStream.range(0, folders.size()).boxed().filter(met::get).toList();
    }

    private void addFolderColumn(
            String key, List<String> paths, Declared declared, Spellings spellings, Session session) {
        List<Optional<Hive.Partition>> found = folders.stream()
                .map(values -> Optional.ofNullable(values.get(Sql.fold(key))))
                .toList();
        Column column =
                declared.schema().find(key).orElseGet(() -> new Column(key, inferType(key, found, paths, session)));
        List<Optional<String>> texts = texts(found, column.type().equals("VARCHAR"));
        String table = table(texts);
        ValueType type = spellings.declared(column.type(), session);
        String shaped = "TRY_CAST(text AS " + type.textShape() + ")";
        Map<String, String> converted = new HashMap<>();
        session.query(
                "SELECT text, " + type.fits(shaped) + ", CAST(" + type.value(shaped) + " AS VARCHAR) FROM " + table,
                row -> {
                    if (!row.getBoolean(2)) {
                        throw JobFailure.badData(paths.get(texts.indexOf(Optional.of(row.getString(1))))
                                + ": the folder " + key + "=" + row.getString(1) + " does not fit " + column.type()
                                + ", as columns declares");
                    }
                    String value = row.getString(3);
                    converted.put(row.getString(1), value == null ? "NULL" : Sql.literal(value));
                    return true;
                });
        columns.add(column);
        literals.add(texts.stream()
                .map(text -> text.map(converted::get).orElse("NULL"))
                .toList());
    }

    /**
     * Among typed values the word NULL is NULL. Among text it could be either, unless a folder shows that the writer has
     * another spelling for NULL.
     */
    private static String inferType(
            String key, List<Optional<Hive.Partition>> found, List<String> paths, Session session) {
        int word = IntStream.range(0, found.size())
                .filter(file ->
                        found.get(file).filter(Hive.Partition::mayBeNull).isPresent())
                .findFirst()
                .orElse(-1);
        String type = typeOfAll(table(texts(found, false)), session);
        boolean spellsNull = found.stream().flatMap(Optional::stream).anyMatch(folder -> folder.value() == null);
        if (word >= 0 && !spellsNull && type.equals("VARCHAR")) {
            throw JobFailure.badData(paths.get(word) + ": its folder may mean that " + key + " is NULL, or that text."
                    + " Set columns to ['" + Sql.identifier(key).replace("'", "''") + " VARCHAR', '*'] to read the"
                    + " text, which nullif in a select makes NULL");
        }
        return type;
    }

    private static List<Optional<String>> texts(List<Optional<Hive.Partition>> found, boolean wordIsText) {
        return found.stream()
                .map(folder ->
                        folder.filter(each -> wordIsText || !each.mayBeNull()).map(Hive.Partition::value))
                .toList();
    }

    private static String table(List<Optional<String>> texts) {
        List<String> distinct =
                texts.stream().flatMap(Optional::stream).distinct().toList();
        return "unnest([" + Sql.list(distinct, Sql::literal) + "]::VARCHAR[]) AS folder(text)";
    }

    /** The first type whose values print as just these texts, so that 007 and 1.10 stay text. */
    private static String typeOfAll(String table, Session session) {
        String cases = TYPES.stream()
                .map(type -> "WHEN bool_and(CAST(TRY_CAST(text AS " + type + ") AS VARCHAR) IS NOT DISTINCT FROM text)"
                        + " THEN '" + type + "' ")
                .collect(Collectors.joining());
        return session.query("SELECT CASE " + cases + "ELSE 'VARCHAR' END FROM " + table, row -> row.getString(1))
                .get(0);
    }

    /** The value of each folder of a path by its folded key, which is also added to {@code keys}. */
    private static Map<String, Hive.Partition> parse(String path, Map<String, String> keys) {
        Map<String, Hive.Partition> values = new HashMap<>();
        for (String folder : path.substring(0, path.lastIndexOf('/') + 1).split("/", -1)) {
            Hive.parse(folder).ifPresent(partition -> {
                keys.putIfAbsent(Sql.fold(partition.key()), partition.key());
                values.put(Sql.fold(partition.key()), partition);
            });
        }
        return values;
    }
}
