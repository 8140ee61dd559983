package dev.croupier.files.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.croupier.duckdb.Sql;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * CSV for people. Text that a spreadsheet would run as a formula gets an apostrophe in front. So does what follows another
 * separator than the file's own, since Excel splits by its locale's, and then pays no heed to our quotes.
 */
record Spreadsheet(String delimiter) implements Serializable {
    private static final String SIGNS = "=+@\\-＝＋＠－";

    /** Some spreadsheets drop it, and then look at what follows. */
    private static final String LEADING_BREAK = "^( *[\t\r\n])";

    /** SQL for a value's cell. A number keeps its minus. */
    String cell(String sql, DataType type) {
        String text = "CAST(" + sql + " AS VARCHAR)";
        if (type instanceof DataType.Scalar scalar && scalar.isNumber()) {
            return "regexp_replace(" + text + ", '^(-[in])', '''\\1')";
        }
        return "regexp_replace(regexp_replace(%s, %s, '\\1''\\2', 'g'), %s, '''\\1')"
                .formatted(text, Sql.literal(pattern()), Sql.literal(LEADING_BREAK));
    }

    String cell(String text) {
        return text.replaceAll(pattern(), "$1'$2").replaceFirst(LEADING_BREAK, "'$1");
    }

    /** Excel reads a file as UTF-8 only after a byte-order mark. */
    static void markAsUtf8(Path file) throws IOException {
        Path plain = Files.move(file, file.resolveSibling(file.getFileName() + "-plain"));
        try (OutputStream out = Files.newOutputStream(file)) {
            out.write("\uFEFF".getBytes(UTF_8));
            Files.copy(plain, out);
        }
        Files.delete(plain);
    }

    private String pattern() {
        String others = ",;\t\r\n".replace(delimiter, "");
        return "(^|[" + others + "])([ \"]*[" + SIGNS + "])";
    }
}
