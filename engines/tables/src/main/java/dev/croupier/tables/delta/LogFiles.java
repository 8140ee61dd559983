package dev.croupier.tables.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.croupier.storage.Location;
import dev.croupier.storage.StoredFile;
import dev.croupier.tables.model.TableFiles;
import io.delta.kernel.defaults.engine.fileio.FileIO;
import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.PositionOutputStream;
import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;

/**
 * A table's log on a job's storage. The kernel knows the table as {@link #ROOT}, so that it need not parse a user's
 * path. We never clean a log up, and so it is told no file's age.
 */
record LogFiles(Location folder, TableFiles files) implements FileIO {
    static final String ROOT = "table:/root";
    static final ObjectMapper JSON = new ObjectMapper();

    /** Of a path that the kernel gives. */
    Location locate(String path) {
        return path.startsWith(ROOT + "/") ? folder.resolve("." + path.substring(ROOT.length())) : files.locate(path);
    }

    /** Of a URI that an action gives. */
    Location resolve(String uri) {
        // A URI's plus is no blank.
        String path = URLDecoder.decode(uri.replace("+", "%2B"), StandardCharsets.UTF_8);
        return uri.matches("(?s)(\\w+:)?/.*") ? files.locate(path) : folder.resolve("./" + path);
    }

    /** Is there while the first version is being written. */
    Location marker() {
        return folder.child("_delta_log/_creating");
    }

    /** The actions of one kind in the commit of a version. */
    List<JsonNode> actions(long version, String kind) {
        StoredFile commit = files.existing(folder.child(String.format(Locale.ROOT, "_delta_log/%020d.json", version)));
        return Uncheck.get(() -> JSON.readerFor(JsonNode.class)
                        .<JsonNode>readValues(files.read(commit))
                        .readAll())
                .stream()
                .flatMap(action -> Stream.ofNullable(action.get(kind)))
                .toList();
    }

    @Override
    public CloseableIterator<FileStatus> listFrom(String path) throws IOException {
        Location first = locate(path);
        String parent = path.substring(0, path.lastIndexOf('/') + 1);
        return Utils.toCloseableIterator(files
                .storages()
                .of(first)
                .list(first.parent(), name -> !name.contains("/") && name.compareTo(first.name()) >= 0)
                .stream()
                .map(file -> status(parent + file.location().name(), file))
                .sorted(Comparator.comparing(FileStatus::getPath))
                .iterator());
    }

    @Override
    public FileStatus getFileStatus(String path) throws IOException {
        return status(path, existing(path));
    }

    @Override
    public String resolvePath(String path) {
        return path;
    }

    /** A file is made with its folders. */
    @Override
    public boolean mkdirs(String path) {
        return true;
    }

    @Override
    public InputFile newInputFile(String path, long size) {
        return new InputFile() {
            @Override
            public long length() throws IOException {
                return existing(path).size();
            }

            @Override
            public String path() {
                return path;
            }

            @Override
            public SeekableInputStream newStream() throws IOException {
                StoredFile file = existing(path);
                return new Forward(files.storages().read(file, 0, file.size()));
            }
        };
    }

    @Override
    public OutputFile newOutputFile(String path) {
        return new OutputFile() {
            @Override
            public String path() {
                return path;
            }

            @Override
            public PositionOutputStream create(boolean ifAbsent) {
                throw new UnsupportedOperationException("only DuckDB writes Parquet");
            }

            @Override
            public void writeAtomically(CloseableIterator<String> lines, boolean overwrite) throws IOException {
                ByteArrayOutputStream text = new ByteArrayOutputStream();
                try (lines) {
                    lines.forEachRemaining(line -> text.writeBytes((line + "\n").getBytes(StandardCharsets.UTF_8)));
                }
                if (overwrite) {
                    files.replace(locate(path), text.toByteArray());
                } else if (!files.create(locate(path), text.toByteArray())) {
                    throw new FileAlreadyExistsException(path);
                }
            }
        };
    }

    @Override
    public boolean delete(String path) {
        return false;
    }

    @Override
    public Optional<String> getConf(String key) {
        return Optional.empty();
    }

    @Override
    public void copyFileAtomically(String source, String target, boolean overwrite) {
        throw new UnsupportedOperationException("only a catalog's commits are copied");
    }

    private StoredFile existing(String path) throws FileNotFoundException {
        return files.status(locate(path))
                .orElseThrow(() -> new FileNotFoundException(locate(path).toString()));
    }

    private static FileStatus status(String path, StoredFile file) {
        return FileStatus.of(path, file.size(), System.currentTimeMillis());
    }

    /** The kernel seeks only in deletion vectors, which tasks read. */
    private static final class Forward extends SeekableInputStream {
        private final InputStream bytes;

        Forward(InputStream bytes) {
            this.bytes = bytes;
        }

        @Override
        public int read() throws IOException {
            return bytes.read();
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            return bytes.read(into, offset, length);
        }

        @Override
        public void readFully(byte[] into, int offset, int length) throws IOException {
            IOUtils.readFully(bytes, into, offset, length);
        }

        @Override
        public long getPos() {
            throw new UnsupportedOperationException();
        }

        @Override
        public void seek(long position) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void close() throws IOException {
            bytes.close();
        }
    }
}
