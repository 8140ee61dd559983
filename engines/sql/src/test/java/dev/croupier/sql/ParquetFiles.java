package dev.croupier.sql;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/** Gives a test {@code data/a.parquet} as other programs write it: a sample, or DuckDB's pages under another footer. */
abstract class ParquetFiles extends StepsTestBase {
    static final String READ = "- read: {path: data/a.parquet}";

    static String readAs(String column) {
        return "- read: {path: data/a.parquet, columns: [\"" + column + "\"]}";
    }

    Path file() {
        return data.resolve("a.parquet");
    }

    /** One of the files that pyarrow or Spark wrote. */
    void sample(String name) throws IOException {
        try (InputStream bytes = ParquetFiles.class.getResourceAsStream("parquet/" + name + ".parquet")) {
            Files.copy(Objects.requireNonNull(bytes), file(), StandardCopyOption.REPLACE_EXISTING);
        }
    }

    void write(String query, String options) {
        execute("COPY (" + query + ") TO 'data/a.parquet' (FORMAT parquet" + options + ")");
    }

    void write(String query, Consumer<FileMetaData> change) throws IOException {
        write(query, "");
        changeFooter(change);
    }

    void changeFooter(Consumer<FileMetaData> change) throws IOException {
        byte[] bytes = Files.readAllBytes(file());
        int length = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).getInt(bytes.length - 8);
        int start = bytes.length - 8 - length;
        FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(bytes, start, length));
        change.accept(footer);
        ByteArrayOutputStream changed = new ByteArrayOutputStream();
        changed.write(bytes, 0, start);
        Util.writeFileMetaData(footer, changed);
        changed.write(ByteBuffer.allocate(4)
                .order(LITTLE_ENDIAN)
                .putInt(changed.size() - start)
                .array());
        changed.write("PAR1".getBytes(US_ASCII));
        Files.write(file(), changed.toByteArray());
    }

    /** Makes the file one of parquet-mr's, with these notes, each a key and then a value. */
    void note(String... notes) throws IOException {
        changeFooter(footer -> {
            footer.setCreated_by("parquet-mr version 1.10.1").unsetKey_value_metadata();
            for (int i = 0; i < notes.length; i += 2) {
                footer.addToKey_value_metadata(new KeyValue(notes[i]).setValue(notes[i + 1]));
            }
        });
    }

    static SchemaElement element(FileMetaData footer, String name) {
        return footer.getSchema().stream()
                .filter(element -> element.getName().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** Copies what a step reads through a shuffle, and returns the step that reads the copy. */
    String copied(String read) {
        run(read + "\n- repartition: {partitions: 2}\n- write: {path: data/out, mode: overwrite}");
        return "- read: {path: data/out}";
    }
}
