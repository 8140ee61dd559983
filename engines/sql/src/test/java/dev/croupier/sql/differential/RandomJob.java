package dev.croupier.sql.differential;

import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import dev.croupier.duckdb.SqlFailure;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * A job of random steps, each also run as plain SQL in one DuckDB session. Wherever SQL leaves a choice, such as among
 * rows that tie in a sort, the job takes it away.
 */
final class RandomJob {
    static final Map<String, String> PARAMETERS = Map.of("suffix", "'; --");

    private static final int MOST_ROWS = 2_000;

    /** A step's rows, which the session holds in the table of its name. */
    record Table(String name, List<Column> columns, boolean sorted) {}

    /** A folder that the job writes, and the rows that it must hold. */
    record Expected(String folder, List<String> rows, boolean sorted) {}

    final List<Map<String, Object>> steps = new ArrayList<>();
    final List<Expected> outputs = new ArrayList<>();

    private final Random random;
    private final Session session;
    private final Path volume;
    private final List<Table> tables = new ArrayList<>();
    private final Set<Table> unused = new LinkedHashSet<>();
    private int names;

    RandomJob(long seed, Session session, Path volume) {
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.session = session;
        this.volume = volume;
        Table last = read();
        for (int count = 1 + random.nextInt(6); count > 0; count--) {
            last = grow(random.nextInt(8) == 0 ? pick(tables) : last);
        }
        List.copyOf(unused).forEach(this::write);
    }

    private Table grow(Table input) {
        return switch (random.nextInt(13)) {
            case 0, 1 -> filter(input);
            case 2, 3 -> select(input);
            case 4, 5 -> aggregate(input);
            case 6 -> distinct(input);
            case 7, 8 -> join(input, other());
            case 9 -> window(input);
            case 10 -> sortAndMore(input);
            case 11 -> union(input, other());
            default -> add("repartition", shuffling("by", some(input, 0, 2)), "FROM " + input.name, false, input);
        };
    }

    private Table other() {
        int choice = random.nextInt(4);
        return choice == 0 ? pick(tables) : choice == 1 ? grow(read()) : read();
    }

    private Table read() {
        String folder = "table" + random.nextInt(AwkwardTables.COUNT);
        return add(
                "read",
                Map.of("path", "data/" + folder, "minPartitions", 1 + random.nextInt(3)),
                "FROM read_parquet(" + Sql.literal(volume.resolve(folder) + "/*.parquet") + ")",
                false);
    }

    private Table filter(Table input) {
        String condition =
                condition(input, "") + pick(List.of("", " AND " + condition(input, ""), " OR " + condition(input, "")));
        return add("filter", condition, "FROM " + input.name + " WHERE " + condition, input.sorted, input);
    }

    private Table select(Table input) {
        Column column = pick(input.columns);
        List<String> items = new ArrayList<>(pick(List.of(
                List.of("*"),
                List.of("* EXCLUDE (" + column.name() + ")"),
                List.of("* REPLACE (" + expression(pick(input.columns)) + " AS " + column.name() + ")"),
                List.of(column.name() + " AS " + pick(input.columns).name()),
                some(input, 1, 4))));
        String alias = fresh();
        items.add(expression(pick(input.columns)) + " AS " + alias);
        if (random.nextInt(4) == 0) {
            items.add(alias + " IS NULL AS " + fresh());
        }
        // An unnest of tied rows could interleave either way, so its order is not compared.
        boolean sorted = input.sorted && !items.toString().contains("unnest");
        return add("select", items, "SELECT " + String.join(", ", items) + " FROM " + input.name, sorted, input);
    }

    private Table aggregate(Table input) {
        List<String> keys = new ArrayList<>(some(input, 0, 2));
        if (random.nextInt(4) == 0) {
            keys.add(scalar(pick(input.columns)) + " AS " + fresh());
        }
        List<String> computes = new ArrayList<>();
        for (int count = 1 + random.nextInt(3); count > 0; count--) {
            Column column = pick(input.columns);
            String call = random.nextInt(6) == 0
                    ? "count(*) FILTER (" + condition(input, "") + ")"
                    : pick(Kind.of(column).aggregates).replace("@", column.name());
            computes.add(call + " AS " + fresh());
        }
        String sql = "SELECT "
                + Sql.list(Stream.concat(keys.stream(), computes.stream()).toList(), item -> item) + " FROM "
                + input.name + " GROUP BY ALL";
        return add("aggregate", shuffling("by", keys, "compute", computes), sql, false, input);
    }

    private Table distinct(Table input) {
        if (random.nextBoolean()) {
            return add("distinct", shuffling(), "SELECT DISTINCT * FROM " + input.name, false, input);
        }
        List<String> keys = some(input, 1, 2);
        List<String> order = totalOrder(input);
        String sql = "SELECT DISTINCT ON (%s) * FROM %s ORDER BY %s"
                .formatted(String.join(", ", keys), input.name, String.join(", ", order));
        return add("distinct", shuffling("by", keys, "orderBy", order), sql, false, input);
    }

    private Table window(Table input) {
        List<String> keys = some(input, 0, 2);
        String column = pick(input.columns).name();
        boolean byRows = random.nextBoolean();
        List<String> order = byRows ? totalOrder(input) : totalOrder(input).subList(0, 1);
        String compute = pick(byRows
                                ? List.of("row_number() OVER w", "lag(@) OVER w", "count(@) OVER (w ROWS 2 PRECEDING)")
                                : List.of("rank() OVER w", "dense_rank() OVER w", "count(@) OVER w", "max(@) OVER w"))
                        .replace("@", column)
                + " AS " + fresh();
        String sql = "SELECT *, %s FROM %s WINDOW w AS (%s ORDER BY %s)"
                .formatted(
                        compute,
                        input.name,
                        keys.isEmpty() ? "" : "PARTITION BY " + String.join(", ", keys),
                        String.join(", ", order));
        return add("window", shuffling("by", keys, "orderBy", order, "compute", List.of(compute)), sql, false, input);
    }

    private Table sortAndMore(Table wide) {
        List<String> few = some(wide, 1, 2);
        Table input = random.nextBoolean()
                ? wide
                : add("select", few, "SELECT " + String.join(", ", few) + " FROM " + wide.name, false, wide);
        List<String> order = totalOrder(input);
        Table table = add(
                "sort",
                shuffling("by", order),
                "FROM " + input.name + " ORDER BY " + String.join(", ", order),
                true,
                input);
        int between = random.nextInt(4);
        table = between == 0 ? filter(table) : between == 1 ? select(table) : table;
        int rows = pick(List.of(0, 1, 5, 30));
        return table.sorted && random.nextBoolean()
                ? add("limit", rows, "FROM " + table.name + " LIMIT " + rows, true, table)
                : table;
    }

    private Table union(Table input, Table other) {
        // Columns of one name and unlike kinds would meet as text, which spells equal values differently.
        List<String> items = other.columns.stream()
                .map(column -> input.columns.stream()
                                .anyMatch(mine -> mine.name().equals(column.name()) && Kind.of(mine) != Kind.of(column))
                        ? column.name() + " AS " + fresh()
                        : column.name())
                .toList();
        Table with = add("select", items, "SELECT " + String.join(", ", items) + " FROM " + other.name, false, other);
        return add(
                "union",
                Map.of("with", List.of(with.name), "allowMissingColumns", true),
                "FROM " + input.name + " UNION ALL BY NAME FROM " + with.name,
                false,
                input,
                with);
    }

    private Table join(Table left, Table right) {
        String type = pick(List.of("inner", "left", "right", "full", "semi", "anti", "cross"));
        Map<String, Object> join = shuffling("with", right.name, "as", "r", "type", type);
        List<List<Column>> pairs = new ArrayList<>();
        for (Column mine : left.columns) {
            right.columns.stream()
                    .filter(theirs -> comparable(mine, theirs))
                    .forEach(theirs -> pairs.add(List.of(mine, theirs)));
        }
        if (pairs.isEmpty()) {
            return left;
        }
        List<String> items = new ArrayList<>();
        String clause = "";
        List<Column> pair = pick(pairs);
        String key = pair.get(0).name();
        if (!type.equals("cross") && key.equals(pair.get(1).name()) && Kind.of(pair.get(0)) == Kind.of(pair.get(1))) {
            join.put("using", List.of(key));
            clause = " USING (" + key + ")";
            items.add(key);
        } else if (!type.equals("cross")) {
            String match = equality(left, pair)
                    + pick(List.of(
                            "",
                            "",
                            " AND " + equality(left, pick(pairs)),
                            " AND " + condition(right, "r."),
                            " AND " + condition(left, left.name + ".")));
            join.put("match", match);
            clause = " ON " + match;
        }
        some(left, 1, 4).stream()
                .filter(name -> !items.contains(name))
                .forEach(name -> items.add(left.name + "." + name));
        if (!type.equals("semi") && !type.equals("anti")) {
            some(right, 0, 3).forEach(name -> items.add("r." + name + " AS " + fresh()));
        }
        join.put("select", items);
        String sql = "SELECT %s FROM %s %s JOIN %s AS r%s"
                .formatted(String.join(", ", items), left.name, type, right.name, clause);
        return add("join", join, sql, false, left, right);
    }

    private static boolean comparable(Column one, Column other) {
        Set<Kind> numbers = Set.of(Kind.NUMBER, Kind.FLOATING);
        return Kind.of(one) == Kind.of(other) || (numbers.contains(Kind.of(one)) && numbers.contains(Kind.of(other)));
    }

    private String equality(Table left, List<Column> pair) {
        List<String> sides = new ArrayList<>(
                List.of(left.name + "." + pair.get(0).name(), "r." + pair.get(1).name()));
        Collections.shuffle(sides, random);
        return "(" + String.join(random.nextInt(4) == 0 ? " IS NOT DISTINCT FROM " : " = ", sides) + ")";
    }

    private void write(Table table) {
        String row = "[" + Sql.list(table.columns, column -> Kind.of(column).canonical(column.name())) + ", "
                + Sql.list(table.columns, column -> "typeof(" + column.name() + ")") + "]::VARCHAR AS text";
        String folder = "output" + outputs.size();
        steps.add(Map.of("from", table.name, "select", List.of(row)));
        steps.add(Map.of("write", Map.of("path", "out/" + folder)));
        outputs.add(new Expected(
                folder,
                session.query("SELECT " + row + " FROM " + table.name, result -> result.getString(1)),
                table.sorted));
    }

    /** Adds a step, unless DuckDB refuses it, as on an overflow, or it gives too many rows. */
    private Table add(String verb, Object settings, String sql, boolean sorted, Table... inputs) {
        String name = "step" + names++;
        try {
            String bound = sql.replace("$suffix", Sql.literal(PARAMETERS.get("suffix")));
            session.execute("CREATE TEMPORARY TABLE " + name + " AS " + bound);
        } catch (SqlFailure refused) {
            return inputs[0];
        }
        if (session.query("SELECT count(*) FROM " + name, row -> row.getLong(1)).get(0) > MOST_ROWS) {
            return inputs[0];
        }
        Map<String, Object> step = new LinkedHashMap<>(Map.of("name", name));
        if (inputs.length > 0) {
            step.put("from", inputs[0].name);
        }
        step.put(verb, settings);
        steps.add(step);
        Table table = new Table(name, session.describe("FROM " + name).columns(), sorted);
        tables.add(table);
        Arrays.asList(inputs).forEach(unused::remove);
        unused.add(table);
        return table;
    }

    /** A verb's settings, less empty lists, and mostly with a partition count. */
    private Map<String, Object> shuffling(Object... fieldsAndValues) {
        Map<String, Object> settings = new LinkedHashMap<>();
        for (int i = 0; i < fieldsAndValues.length; i += 2) {
            if (!fieldsAndValues[i + 1].equals(List.of())) {
                settings.put((String) fieldsAndValues[i], fieldsAndValues[i + 1]);
            }
        }
        if (random.nextInt(5) > 2) {
            settings.put("partitions", pick(List.of(1, 2, 3, 3, 3, 7)));
        }
        return settings;
    }

    private List<String> totalOrder(Table table) {
        return some(table, table.columns.size(), table.columns.size()).stream()
                .map(name -> name + pick(List.of("", " DESC", " NULLS FIRST", " DESC NULLS FIRST")))
                .toList();
    }

    private String condition(Table table, String qualifier) {
        Column column = pick(table.columns);
        return pick(Kind.of(column).conditions).replace("@", qualifier + column.name());
    }

    private String expression(Column column) {
        return pick(Kind.of(column).expressions).replace("@", column.name());
    }

    private String scalar(Column column) {
        return expression(column).replace("unnest", "len");
    }

    /** Some column names, with the first more often than not, so that steps often share their keys. */
    private List<String> some(Table table, int least, int most) {
        List<String> names =
                new ArrayList<>(table.columns.stream().map(Column::name).toList());
        Collections.shuffle(names.subList(least < names.size() && random.nextBoolean() ? 1 : 0, names.size()), random);
        return List.copyOf(names.subList(0, Math.min(names.size(), least + random.nextInt(most - least + 1))));
    }

    private String fresh() {
        return "n" + names++;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
