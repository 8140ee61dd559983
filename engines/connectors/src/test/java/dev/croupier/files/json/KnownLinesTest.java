package dev.croupier.files.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.duckdb.Database;
import dev.croupier.duckdb.Session;
import dev.croupier.files.rows.RowCursor;
import dev.croupier.files.rows.Spool;
import dev.croupier.files.values.Field;
import dev.croupier.files.values.Scalar;
import dev.croupier.lines.MemoryFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KnownLinesTest {
    private static final List<String> LINES = List.of(
            "{\"a\":-1.5e+3,\"b\":\"x\\n\\u00e9\\ud83d\\ude00\",\"c\":[true,{\"a\":null}]}",
            " { \"b\" : \"n/a\", \"A\" : 0 } ",
            "{\"a\":{\"b\":1},\"b\":false}",
            "{}");
    private static final String OTHERS = "\"\\,:{}[]019.-+eEudabn \t\0é";

    /** The first line of a cursor is always parsed, so a cursor for each line is the reference. */
    @Test
    void aLineThatIsRecognizedReadsAsIfItWereParsed(@TempDir Path folder) throws IOException {
        Random random = new Random(3);
        List<String> lines = new ArrayList<>(LINES);
        while (lines.size() < 30_000) {
            StringBuilder line = new StringBuilder(LINES.get(random.nextInt(LINES.size())));
            for (int edits = random.nextInt(3); edits > 0; edits--) {
                int at = random.nextInt(line.length() + 1);
                line.replace(at, at + random.nextInt(3), "" + OTHERS.charAt(random.nextInt(OTHERS.length())));
            }
            lines.add(line.toString());
        }

        try (Database database = new Database(64 << 20, folder, List.of());
                Session session = database.connect()) {
            for (List<String> nullValues : List.of(List.<String>of(), List.of("n/a"))) {
                assertThat(read(List.of(String.join("\n", lines)), nullValues, folder, session))
                        .isEqualTo(read(lines, nullValues, folder, session));
            }
        }
    }

    @Test
    void aLineWithOtherValuesIsRecognized() {
        KnownLines known = new KnownLines(1);
        byte[] first = LINES.get(0).getBytes(UTF_8);
        byte[] next = "{\"a\":null,\"b\":\"\\\"\",\"c\":[7,{\"a\":\"\"}]}".getBytes(UTF_8);
        known.learn(first, 0, first.length, List.of(KnownLines.UNWANTED, 0, KnownLines.UNWANTED));

        assertThat(known.matches(next, 0, next.length)).isTrue();
        assertThat(new String(next, known.start(0), known.end(0) - known.start(0), UTF_8))
                .isEqualTo("\"\\\"\"");
    }

    private static List<String> read(List<String> files, List<String> nullValues, Path folder, Session session)
            throws IOException {
        List<Field> wanted = List.of(new Field("a", Scalar.text()), new Field("b", Scalar.text()));
        JsonFormat format =
                new JsonFormat(List.of("a", "b", "c"), List.of(), List.of(), JsonFormat.UnknownKeys.BAD, nullValues);
        List<String> found = new ArrayList<>();
        try (Spool spool = format.spool(folder.resolve("spool"), new Spool.Contents(wanted, 1, false))) {
            for (String text : files) {
                MemoryFile file = new MemoryFile(text);
                try (RowCursor rows = format.rows(file.text(), 0, file.size(), wanted)) {
                    while (rows.next()) {
                        found.add(rows.problem());
                        if (rows.problem() == null) {
                            spool.startRow(0);
                            rows.writeFields(spool);
                            spool.endRow(0);
                        }
                    }
                }
            }
            found.addAll(
                    session.query("SELECT [field0, field1]::VARCHAR FROM " + spool.finish(), row -> row.getString(1)));
        }
        return found;
    }
}
