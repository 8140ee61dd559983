package dev.croupier.sql.differential;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** A random query over small tables of integers and texts, with subqueries and outer joins. Its rows are always defined. */
final class RandomQuery {
    static final List<String> TABLES = List.of("t0", "t1", "t2", "t3", "t4");

    /** Every table, subquery and CTE has these. The first three are numbers. */
    private static final List<String> COLUMNS = List.of("a", "b", "c", "s");

    private final SplittableRandom random;
    private final List<String> tables = new ArrayList<>(TABLES);
    private int aliases;

    private RandomQuery(long seed) {
        random = new SplittableRandom(seed);
    }

    /** The first is empty, the second has no NULL, and in the last most rows have one key. */
    static void createTables(Oracle oracle) throws IOException {
        List<Integer> rows = List.of(0, 7, 12, 20, 25);
        for (int table = 0; table < TABLES.size(); table++) {
            String draw = "(hash(i, " + table + ", %d) %% %d)::BIGINT";
            String none = table == 1 ? "99" : "3";
            oracle.session()
                    .execute(("CREATE TABLE %s AS SELECT nullif(%s - 2, %s)::INTEGER AS a, nullif(%s - 1, %3$s) AS b,"
                                    + " (nullif(%s, %3$s) / 2 - 1)::DECIMAL(9, 2) AS c, ['x', 'y', 'X', '', %s][1 + %s] AS s FROM range(%d) r(i)")
                            .formatted(
                                    TABLES.get(table),
                                    table == 4
                                            ? "if(i % 3 > 0, 3, " + draw.formatted(1, 8) + ")"
                                            : draw.formatted(1, 8),
                                    none,
                                    draw.formatted(2, 6),
                                    draw.formatted(3, 9),
                                    table == 1 ? "'z'" : "NULL",
                                    draw.formatted(4, 5),
                                    rows.get(table)));
            oracle.share(TABLES.get(table), 2 + table % 2);
        }
    }

    static Oracle.Query of(long seed) {
        RandomQuery maker = new RandomQuery(seed);
        String with = "";
        if (maker.chance(5)) {
            with = "WITH w AS (" + maker.query(1, List.of()) + ") ";
            maker.tables.addAll(List.of("w", "w", "w"));
        }
        boolean ordered = maker.chance(4);
        String query = maker.query(2, List.of());
        return new Oracle.Query(
                "seed " + seed, with + (ordered ? "FROM (" + query + ")" + maker.totalOrder("") : query), ordered);
    }

    /** Takes the aliases of the queries around it, which it may refer to. */
    private String query(int depth, List<String> outer) {
        if (depth > 0 && chance(9)) {
            String operation =
                    pick("UNION ALL", "UNION ALL", "UNION", "EXCEPT", "EXCEPT ALL", "INTERSECT", "INTERSECT ALL");
            return "(" + query(depth - 1, outer) + ") " + operation + " (" + query(depth - 1, outer) + ")";
        }
        List<String> own = new ArrayList<>();
        String from = " FROM " + from(depth, own, outer) + where(depth, own, outer);
        String select = switch (random.nextInt(10)) {
            case 0, 1, 2 -> aggregate(own, from);
            case 3 -> windowed(own, from);
            case 4 -> "SELECT DISTINCT " + items(0, own) + from;
            default -> "SELECT " + items(depth, own) + from;
        };
        return chance(10)
                ? "FROM (" + select + ")" + totalOrder("") + " LIMIT " + random.nextInt(8) + pick("", " OFFSET 2")
                : select;
    }

    private String from(int depth, List<String> own, List<String> outer) {
        StringBuilder from = new StringBuilder(table(depth, own, outer));
        for (int joins = pick(0, 0, 0, 1, 1, depth); joins > 0; joins--) {
            List<String> before = List.copyOf(own);
            String type = pick("INNER", "INNER", "LEFT", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI", "CROSS", "LATERAL");
            if (type.equals("LATERAL")) {
                String alias = "r" + aliases++;
                from.append(
                        pick(" INNER", " LEFT") + " JOIN LATERAL (" + query(0, before) + ") AS " + alias + " ON true");
                own.add(alias);
                continue;
            }
            from.append(" " + type + " JOIN " + table(depth, own, outer));
            List<String> added = List.of(own.get(own.size() - 1));
            if (!type.equals("CROSS")) {
                from.append(" ON " + link(before, added)
                        + pick(
                                "",
                                "",
                                " AND " + link(before, added),
                                " AND " + condition(0, own),
                                " OR " + link(before, added)));
            }
            if (type.equals("SEMI") || type.equals("ANTI")) {
                own.remove(own.size() - 1);
            }
        }
        return from.toString();
    }

    private String table(int depth, List<String> own, List<String> outer) {
        String table = depth > 0 && chance(4)
                ? "(" + query(depth - 1, chance(4) ? outer : List.of()) + ")"
                : tables.get(random.nextInt(chance(3) ? 0 : 1, tables.size()));
        own.add("r" + aliases++);
        return table + " AS " + own.get(own.size() - 1);
    }

    private String where(int depth, List<String> own, List<String> outer) {
        List<String> conjuncts = new ArrayList<>();
        if (!outer.isEmpty() && !chance(4)) {
            conjuncts.add(link(outer, own));
        }
        if (chance(2)) {
            conjuncts.add(condition(depth, own));
        }
        return conjuncts.isEmpty() ? "" : " WHERE " + String.join(" AND ", conjuncts);
    }

    private String link(List<String> one, List<String> other) {
        String operator = pick(" = ", " = ", " = ", " = ", " = ", " IS NOT DISTINCT FROM ", " < ", " <> ");
        return "("
                + (chance(5)
                        ? text(one) + operator + text(other)
                        : column(one) + pick("", "", "", " + 1") + operator + column(other))
                + ")";
    }

    private String condition(int depth, List<String> scope) {
        int kind = random.nextInt(depth > 0 ? 14 : 7);
        return "("
                + switch (kind) {
                    case 0, 1 -> column(scope) + pick(" < ", " >= ", " <> ", " = ") + random.nextInt(-1, 3);
                    case 2 ->
                        column(scope)
                                + pick(
                                        " IS NULL",
                                        " IS NOT NULL",
                                        " IN (0, 1, 2)",
                                        " NOT IN (1, -1)",
                                        " BETWEEN -1 AND 2");
                    case 3 -> text(scope) + pick(" <> 'x'", " LIKE 'x%'", " > 'X'", " IS NULL");
                    case 4 -> number(0, scope) + " <= " + column(scope);
                    case 5 -> condition(depth, scope) + pick(" OR ", " OR ", " AND ") + condition(0, scope);
                    case 6 -> "NOT " + condition(depth, scope);
                    case 7, 8 -> pick("", "NOT ") + "EXISTS (" + query(depth - 1, scope) + ")";
                    case 9, 10 -> column(scope) + pick(" IN ", " NOT IN ") + values(depth, scope, pick("a", "b", "c"));
                    case 11 ->
                        column(scope)
                                + pick(" > ANY ", " <= ALL ", " <> ANY ")
                                + values(depth, scope, pick("a", "b", "c"));
                    case 12 ->
                        "(" + column(scope) + ", " + text(scope) + ")" + pick(" IN ", " NOT IN ")
                                + values(depth, List.of(), "a, s");
                    default -> column(scope) + pick(" > ", " = ") + scalar(depth, scope);
                }
                + ")";
    }

    private String values(int depth, List<String> scope, String items) {
        return "(SELECT " + items + " FROM (" + query(depth - 1, chance(2) ? scope : List.of()) + "))";
    }

    private String scalar(int depth, List<String> scope) {
        return values(depth, scope, pick("count(*)", "min(a)", "sum(b)", "max(c)", "count(DISTINCT a)"));
    }

    private String number(int depth, List<String> scope) {
        return switch (random.nextInt(depth > 0 ? 12 : 10)) {
            case 0 -> column(scope) + " + " + column(scope);
            case 1 -> "coalesce(" + column(scope) + ", 0)";
            case 2 -> "CASE WHEN " + condition(0, scope) + " THEN " + column(scope) + " ELSE 1 END";
            case 10 -> scalar(depth, scope);
            case 11 -> condition(depth, scope) + "::INTEGER";
            default -> column(scope);
        };
    }

    private String items(int depth, List<String> scope) {
        return number(0, scope) + " AS a, " + number(depth, scope) + " AS b, " + column(scope) + " AS c, " + text(scope)
                + " AS s";
    }

    private String aggregate(List<String> scope, String from) {
        String number = column(scope);
        String text = text(scope);
        String computed = function(scope) + " AS b, " + function(scope) + " AS c, ";
        String having = pick("", "", "", " HAVING count(*) > 1");
        return switch (random.nextInt(5)) {
            case 0 -> "SELECT count(*) AS a, " + computed + "min(" + text + ") AS s" + from + having;
            case 1 ->
                "SELECT %1$s AS a, grouping(%1$s, %2$s) AS b, %3$s AS c, %2$s AS s%4$s GROUP BY %5$s (%1$s, %2$s)"
                        .formatted(number, text, function(scope), from, pick("ROLLUP", "CUBE", "GROUPING SETS"));
            case 2 -> "SELECT " + number + " AS a, " + computed + text + " AS s" + from + " GROUP BY 1, 4" + having;
            default ->
                "SELECT " + number + " AS a, " + computed + "max(" + text + ") AS s" + from + " GROUP BY 1" + having;
        };
    }

    private String function(List<String> scope) {
        return pick(
                        "count(*)",
                        "count(@)",
                        "sum(@)",
                        "min(@)",
                        "max(@)",
                        "count(DISTINCT @)",
                        "sum(DISTINCT @)",
                        "(avg(@) + 0.0001)::DECIMAL(18, 2)",
                        "quantile_disc(@, 0.5)",
                        "count(*) FILTER (@ > 0)")
                .replace("@", column(scope));
    }

    /** Rows that tie in the order of a function that counts rows are the same in all that is selected. */
    private String windowed(List<String> scope, String from) {
        String by = pick("", "", "PARTITION BY a", "PARTITION BY s", "PARTITION BY a, s");
        String call = pick(
                pick("rank()", "dense_rank()", "count(*)", "sum(c)", "min(b)", "max(a)", "count(c)") + " OVER (" + by
                        + pick("", " ORDER BY c", " ORDER BY a DESC, s") + ")",
                pick("row_number()", "lag(c)", "ntile(3)") + " OVER (" + by + totalOrder("") + ")",
                pick("sum(b)", "count(c)") + " OVER (" + by + totalOrder("")
                        + pick(" ROWS UNBOUNDED PRECEDING", " ROWS 2 PRECEDING") + ")");
        // The DuckDB that gives the expected rows can crash on this one.
        call = call.replace("dense_rank() OVER ()", "rank() OVER ()");
        return "SELECT a, " + call + " AS b, c, s FROM (SELECT " + items(0, scope) + from + ") AS " + "r" + aliases++
                + (chance(3) ? " QUALIFY " + call + " <= 2" : "");
    }

    private String totalOrder(String qualifier) {
        int first = random.nextInt(COLUMNS.size());
        return " ORDER BY "
                + IntStream.range(0, COLUMNS.size())
                        .mapToObj(i -> qualifier
                                + COLUMNS.get((first + i) % COLUMNS.size())
                                + pick("", " DESC", " NULLS FIRST"))
                        .collect(joining(", "));
    }

    private String column(List<String> scope) {
        return scope.get(random.nextInt(scope.size())) + "." + pick("a", "a", "b", "c");
    }

    private String text(List<String> scope) {
        return scope.get(random.nextInt(scope.size())) + ".s";
    }

    private boolean chance(int oneIn) {
        return random.nextInt(oneIn) == 0;
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
