package dev.croupier.files.parquet;

import dev.croupier.duckdb.Sql;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.io.input.UnsynchronizedBufferedInputStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.Util;

/** What the footer of a Parquet file says of its columns, its row groups and its writer. */
public final class Footer {
    /** The rows from {@code start} up to, and not at, {@code end}. */
    public record RowGroup(long start, long end, List<Chunk> chunks) {}

    /**
     * One leaf of one row group.
     *
     * @param column the index of the column that the leaf is, or is part of
     * @param decodedBytes roughly its size in memory
     */
    public record Chunk(int column, long offset, long length, long values, long decodedBytes) {}

    private final String path;
    private final FileMetaData metadata;
    private final SchemaReader schema;

    private Footer(String path, FileMetaData metadata) {
        this.path = path;
        this.metadata = metadata;
        schema = new SchemaReader(metadata.getSchema(), path);
        if (metadata.getRow_groups().stream().anyMatch(group -> group.getColumnsSize() != schema.leaves())) {
            throw Unreadable.damaged(path, "a row group has other columns than the schema");
        }
    }

    /** Reads a local file, of which only the footer need be there, and which the user knows as {@code path}. */
    public static Footer read(Path local, String path) {
        try (FileChannel file = FileChannel.open(local)) {
            file.position(Trailer.footerStart(file, path));
            // Thrift reads byte by byte, and the JDK's stream would take a lock for each.
            InputStream bytes = new UnsynchronizedBufferedInputStream.Builder()
                    .setInputStream(Channels.newInputStream(file))
                    .get();
            try {
                return new Footer(path, Util.readFileMetaData(bytes));
            } catch (IOException e) {
                if (!file.isOpen()) {
                    // An interrupt closed it.
                    throw e;
                }
                throw Unreadable.damaged(path, "its footer cannot be parsed");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * The table function that reads a local file, whose path must hold nothing that DuckDB takes for a glob.
     *
     * @param options more arguments, each as {@code name = value}
     */
    public static String table(Path file, String... options) {
        List<String> arguments = new ArrayList<>(List.of(Sql.literal(file.toString()), "hive_partitioning = false"));
        arguments.addAll(List.of(options));
        return "read_parquet(" + String.join(", ", arguments) + ")";
    }

    /** Those that have rows. */
    public List<RowGroup> rowGroups() {
        int[] columnOfLeaf = new int[schema.leaves()];
        for (int index = 0; index < columns().size(); index++) {
            int column = index;
            columns().get(column).leaves().forEach(leaf -> columnOfLeaf[leaf.firstLeaf()] = column);
        }
        List<RowGroup> groups = new ArrayList<>();
        long start = 0;
        for (org.apache.parquet.format.RowGroup group : metadata.getRow_groups()) {
            List<Chunk> chunks = new ArrayList<>();
            for (int leaf = 0; leaf < columnOfLeaf.length; leaf++) {
                if (group.getColumns().get(leaf).isSetMeta_data()) {
                    chunks.add(chunk(
                            columnOfLeaf[leaf], group.getColumns().get(leaf).getMeta_data()));
                }
            }
            if (group.getNum_rows() > 0) {
                groups.add(new RowGroup(start, start + group.getNum_rows(), chunks));
                start += group.getNum_rows();
            }
        }
        return groups;
    }

    /** Whether DuckDB would misread or refuse this footer, and must be given a copy that ends in {@link #restated}. */
    public boolean misleads() {
        return schema.misleads() || metadata.isSetEncryption_algorithm();
    }

    /** The end of a file that means the same, and whose columns that are not encrypted DuckDB can read. */
    byte[] restated() throws IOException {
        FileMetaData plain = new FileMetaData(
                        metadata.getVersion(),
                        schema.root().standardLayout(),
                        metadata.getNum_rows(),
                        metadata.getRow_groups())
                .setKey_value_metadata(metadata.getKey_value_metadata())
                .setCreated_by(metadata.getCreated_by());
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Util.writeFileMetaData(plain, bytes);
        bytes.write(Trailer.after(bytes.size()));
        return bytes.toByteArray();
    }

    String path() {
        return path;
    }

    public List<SchemaField> columns() {
        return schema.root().children();
    }

    /** A leaf's chunk in each row group that has rows. */
    List<ColumnChunk> chunks(SchemaField leaf) {
        return metadata.getRow_groups().stream()
                .filter(group -> group.getNum_rows() > 0)
                .map(group -> group.getColumns().get(leaf.firstLeaf()))
                .toList();
    }

    /** Whether the footer names an order for the leaf's statistics, and it is one that we know. */
    Optional<Boolean> hasKnownOrder(SchemaField leaf) {
        return leaf.firstLeaf() < metadata.getColumn_ordersSize()
                ? Optional.of(metadata.getColumn_orders().get(leaf.firstLeaf()).isSet())
                : Optional.empty();
    }

    /** The library that wrote the file, and its version. */
    String createdBy() {
        return Objects.requireNonNullElse(metadata.getCreated_by(), "");
    }

    /** What the writer noted under a key. */
    Optional<String> note(String key) {
        return Objects.requireNonNullElse(metadata.getKey_value_metadata(), List.<KeyValue>of()).stream()
                .filter(pair -> pair.getKey().equals(key))
                .map(pair -> Objects.requireNonNullElse(pair.getValue(), ""))
                .findFirst();
    }

    /** Some writers give 0 for a page that is not there. */
    private static Chunk chunk(int column, ColumnMetaData chunk) {
        long dictionary = chunk.getDictionary_page_offset();
        long data = chunk.getData_page_offset();
        return new Chunk(
                column,
                dictionary > 0 && (data == 0 || dictionary < data) ? dictionary : data,
                chunk.getTotal_compressed_size(),
                chunk.getNum_values(),
                Math.max(chunk.getTotal_uncompressed_size(), Long.BYTES * chunk.getNum_values()));
    }
}
