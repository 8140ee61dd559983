package dev.croupier.sql.differential;

import dev.croupier.duckdb.Column;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Types whose values can be compared with each other, and what a random job may do with a column, written {@code @}. */
@SuppressWarnings("ImmutableEnumChecker") // Its lists are unmodifiable.
enum Kind {
    NUMBER(
            "U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|DECIMAL.*",
            List.of(
                    "-@",
                    "@ + 1",
                    "@::BIGINT % 3",
                    "@::HUGEINT * 1000000007",
                    "@::DECIMAL(30,3)",
                    "@::DOUBLE::BIGINT",
                    "coalesce(@, -5)",
                    "[@::BIGINT, NULL]",
                    "to_days((@::BIGINT % 3 * 15)::INTEGER)"),
            List.of("@ < 0", "@ >= -2", "@ IN (-5, 0, 1)", "@ % 2 = 0", "@ BETWEEN -3 AND 3"),
            List.of(
                    "sum(@)",
                    "avg(@)::DECIMAL(38,2)",
                    "sum(DISTINCT @)",
                    "(stddev(@ % 100) + 0.0001)::DECIMAL(38,2)",
                    "sum(@) - count(*)",
                    "list(@::BIGINT ORDER BY @)[1:3]",
                    "median(@::BIGINT % 100)",
                    "bit_xor(@::BIGINT)",
                    "bool_or(@ > 0)",
                    "count_if(@ < 0)",
                    "arg_max(@, @)")),
    FLOATING(
            "FLOAT|DOUBLE",
            List.of("-@", "@ * 2", "@::FLOAT", "{'x': @::DOUBLE, 'tag': 'a'}"),
            List.of("@ > 0", "@ = 0", "@ <= 'NaN'::DOUBLE", "isnan(@)"),
            List.of("sum(@)")),
    TEXT(
            "VARCHAR",
            List.of("lower(@)", "@ || '!'", "length(@)", "left(@, 1)", "@ || $suffix"),
            List.of("@ < 'b'", "@ LIKE 'a%'", "@ <> ''", "length(@) > 1"),
            List.of("left(string_agg(@, '/' ORDER BY @), 20)")),
    MOMENT(
            "DATE|TIMESTAMP.*",
            List.of("@::TIMESTAMP", "@::DATE", "@::TIMESTAMP::TIMESTAMP_S", "@::DATE::TIMESTAMPTZ", "year(@::DATE)"),
            List.of("@ >= DATE '1970-01-01'"),
            List.of()),
    INTERVAL("INTERVAL", List.of("-@"), List.of("@ >= INTERVAL 30 DAY"), List.of()),
    LIST("BIGINT\\[]", List.of("unnest(@)", "len(@)", "@[1]"), List.of("len(@) > 0", "@ > [0]"), List.of()),
    STRUCT("STRUCT.*", List.of("@.x", "@.tag"), List.of("@.tag = 'a'"), List.of()),
    OTHER(".*", List.of("@ IS NULL"), List.of("@ IS NULL"), List.of());

    private final String types;
    final List<String> expressions;
    final List<String> conditions;
    final List<String> aggregates;

    Kind(String types, List<String> expressions, List<String> conditions, List<String> aggregates) {
        this.types = types;
        this.expressions = expressions;
        this.conditions =
                Stream.concat(conditions.stream(), Stream.of("@ IS NOT NULL")).toList();
        this.aggregates = Stream.concat(
                        aggregates.stream(), Stream.of("min(@)", "max(@)", "count(@)", "count(DISTINCT @)"))
                .toList();
    }

    static Kind of(Column column) {
        return Arrays.stream(values())
                .filter(kind -> column.type().matches(kind.types))
                .findFirst()
                .orElseThrow();
    }

    /** The value as text, spelt one way where equal values have several spellings and SQL may keep any. */
    String canonical(String value) {
        return switch (this) {
            case FLOATING ->
                "CASE WHEN isnan(%1$s) THEN 'nan' WHEN %1$s = 0 THEN '0' ELSE %1$s::VARCHAR END".formatted(value);
            case INTERVAL -> "normalized_interval(" + value + ")::VARCHAR";
            case STRUCT ->
                "[%s, %s.tag, (%2$s IS NULL)::VARCHAR]::VARCHAR".formatted(FLOATING.canonical(value + ".x"), value);
            default -> value + "::VARCHAR";
        };
    }
}
