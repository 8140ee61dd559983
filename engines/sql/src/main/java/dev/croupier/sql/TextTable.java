package dev.croupier.sql;

import dev.croupier.duckdb.Schema;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rows of text as a table for a terminal. */
final class TextTable {
    private static final Pattern NUMBER =
            Pattern.compile("U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\\S+\\)");
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    private TextTable() {}

    static String format(Schema schema, List<List<String>> rows) {
        List<List<String>> lines = Stream.concat(Stream.of(schema.names()), rows.stream())
                .map(row -> row.stream().map(TextTable::visible).toList())
                .toList();
        int[] widths = IntStream.range(0, schema.columns().size())
                .map(column -> lines.stream()
                        .mapToInt(line -> width(line.get(column)))
                        .max()
                        .orElse(0))
                .toArray();
        String rule = Arrays.stream(widths)
                .mapToObj(width -> "-".repeat(width + 2))
                .collect(Collectors.joining("+", "+", "+\n"));
        StringBuilder table = new StringBuilder(rule);
        for (int row = 0; row < lines.size(); row++) {
            for (int column = 0; column < widths.length; column++) {
                String cell = lines.get(row).get(column);
                String padding = " ".repeat(widths[column] - width(cell));
                boolean right =
                        NUMBER.matcher(schema.columns().get(column).type()).matches();
                table.append("| ")
                        .append(right ? padding + cell : cell + padding)
                        .append(' ');
            }
            table.append("|\n").append(row == 0 || row == lines.size() - 1 ? rule : "");
        }
        return table.toString();
    }

    private static int width(String text) {
        return text.codePointCount(0, text.length());
    }

    /** Data must not move the cursor or break a row. */
    private static String visible(String text) {
        return CONTROL.matcher(text).replaceAll(match -> switch (match.group()) {
            case "\n" -> "\\\\n";
            case "\r" -> "\\\\r";
            case "\t" -> "\\\\t";
            default -> "\\\\x%02x".formatted((int) match.group().charAt(0));
        });
    }
}
