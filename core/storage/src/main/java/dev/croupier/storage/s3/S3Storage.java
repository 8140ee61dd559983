package dev.croupier.storage.s3;

import dev.croupier.failure.JobFailure;
import dev.croupier.failure.StorageUnreachable;
import dev.croupier.storage.Location;
import dev.croupier.storage.Storage;
import dev.croupier.storage.StoredFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;

/** Objects in S3 or a compatible store. A folder is a prefix, and exists only through what is in it. */
public final class S3Storage implements Storage {
    /** Is listed in {@code META-INF/services}. */
    public static final class Factory implements Provider {
        @Override
        public String scheme() {
            return "s3";
        }

        @Override
        public Storage open() {
            return S3Connection.withOurClasses(() -> new S3Storage(S3Transfers.COPY_PART));
        }
    }

    private static final int KEYS_IN_A_REQUEST = 1000;
    private static final int COPIES_AT_ONCE = 8;

    private final S3Connection connection = new S3Connection();
    private final long copyPartSize;

    public S3Storage(long copyPartSize) {
        this.copyPartSize = copyPartSize;
    }

    @Override
    public Optional<StoredFile> status(Location file) {
        return connection.call("read", file, client -> head(client, file));
    }

    @Override
    public List<StoredFile> list(Location folder, Predicate<String> wanted) {
        List<StoredFile> files = filesAndMarkers(folder, wanted);
        // Stores with real folders show each as an empty object of its name.
        NavigableSet<String> keys = new TreeSet<>();
        files.forEach(file -> keys.add(file.location().key()));
        return files.stream()
                .filter(file -> file.size() > 0 || !holdsAny(file.location(), keys))
                .toList();
    }

    @Override
    public Children children(Location folder) {
        String prefix = prefix(folder);
        return connection.call("read", folder, client -> {
            try {
                ListObjectsV2Response page = client.listObjectsV2(request -> request.bucket(folder.root())
                        .prefix(prefix)
                        .delimiter("/")
                        .maxKeys(Children.MOST)
                        .encodingType(EncodingType.URL));
                List<String> names = Stream.concat(
                                page.contents().stream().map(S3Object::key),
                                page.commonPrefixes().stream().map(CommonPrefix::prefix))
                        .map(key -> key.substring(prefix.length()).replace("/", ""))
                        .filter(name -> !name.isEmpty())
                        .toList();
                return new Children(names, !page.isTruncated());
            } catch (S3Exception e) {
                if (e.statusCode() == 403) {
                    return Children.UNKNOWN;
                }
                throw e;
            }
        });
    }

    @Override
    public InputStream read(StoredFile file, long offset, long length) {
        return new S3Range(connection, file, offset, length);
    }

    @Override
    public void checkWritable(Location folder) {
        try {
            connection.call("write", folder, client -> firstKey(client, folder.root(), prefix(folder)));
            if (status(folder).isPresent()) {
                throw JobFailure.invalidJob("cannot write " + folder + ": an output is a folder, and that is not one");
            }
        } catch (StorageUnreachable e) {
            throw e.asInvalidJob();
        }
    }

    @Override
    public boolean create(Location file, byte[] content) {
        return connection.call("write", file, client -> {
            try {
                client.putObject(
                        request -> request.bucket(file.root()).key(file.key()).ifNoneMatch("*"),
                        RequestBody.fromBytes(content));
                return true;
            } catch (S3Exception e) {
                if (e.statusCode() == 412) {
                    return false;
                }
                throw e;
            }
        });
    }

    @Override
    public void upload(Path source, Location target) {
        try {
            long size = Files.size(source);
            write(target, client -> new S3Transfers(client, target).upload(source, size));
            Files.delete(source);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot write " + target + ": " + e, e);
        }
    }

    @Override
    public void move(Map<Location, Location> targetsBySource) {
        ExecutorService threads = Executors.newFixedThreadPool(COPIES_AT_ONCE);
        try {
            CompletableFuture.allOf(targetsBySource.entrySet().stream()
                            .map(move ->
                                    CompletableFuture.runAsync(() -> copy(move.getKey(), move.getValue()), threads))
                            .toArray(CompletableFuture<?>[]::new))
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException fault ? fault : e;
        } finally {
            threads.shutdown();
        }
    }

    @Override
    public void delete(List<Location> files) {
        for (int start = 0; start < files.size(); start += KEYS_IN_A_REQUEST) {
            Location first = files.get(start);
            List<ObjectIdentifier> keys =
                    files.subList(start, Math.min(files.size(), start + KEYS_IN_A_REQUEST)).stream()
                            .map(file ->
                                    ObjectIdentifier.builder().key(file.key()).build())
                            .toList();
            List<S3Error> errors = connection.call(
                    "write",
                    first,
                    client -> client.deleteObjects(request -> request.bucket(first.root())
                                    .delete(delete -> delete.objects(keys).quiet(true)))
                            .errors());
            checkDeleted(first, errors);
        }
    }

    /** Each key's fault comes inside a success, so the SDK has tried none of them again. */
    static void checkDeleted(Location bucket, List<S3Error> errors) {
        for (S3Error error : errors) {
            String message =
                    "cannot delete " + bucket.withKey(error.key()) + ": " + error.code() + ": " + error.message();
            switch (String.valueOf(error.code())) {
                case "NoSuchKey" -> {
                    // Some compatible stores say so, where Amazon's counts the key as deleted.
                }
                case "AccessDenied" -> throw JobFailure.invalidJob(message + " Writing needs s3:DeleteObject");
                case "InternalError", "ServiceUnavailable", "SlowDown" ->
                    throw new StorageUnreachable(message, new IOException(message));
                default -> throw new UncheckedIOException(message, new IOException(message));
            }
        }
    }

    @Override
    public void deleteFolder(Location folder) {
        write(folder, client -> {
            List<StoredFile> files = objects(client, folder).toList();
            files.stream()
                    .filter(file -> file.size() == 0)
                    .forEach(file -> new S3Transfers(client, file.location()).abortUploads());
            delete(files.stream().map(StoredFile::location).toList());
        });
    }

    @Override
    public void close() {
        connection.close();
    }

    private List<StoredFile> filesAndMarkers(Location folder, Predicate<String> wanted) {
        return connection.call(
                "read",
                folder,
                client -> objects(client, folder)
                        // Consoles make an empty object for each folder.
                        .filter(file -> !file.location().key().endsWith("/"))
                        .filter(file -> wanted.test(file.location().below(folder)))
                        .toList());
    }

    private static boolean holdsAny(Location folder, NavigableSet<String> keys) {
        String next = keys.ceiling(prefix(folder));
        return next != null && next.startsWith(prefix(folder));
    }

    private void copy(Location source, Location target) {
        write(target, client -> {
            try {
                Optional<StoredFile> file = head(client, source);
                file.ifPresent(present -> new S3Transfers(client, target).copy(present, copyPartSize));
                if (file.isEmpty() && head(client, target).isEmpty()) {
                    String message = "cannot write " + target + ": " + source + " is gone";
                    throw new UncheckedIOException(message, new IOException(message));
                }
            } catch (S3Exception e) {
                // Another driver finished the copy, and removed its source or our upload.
                if (e.statusCode() != 404 || head(client, target).isEmpty()) {
                    throw e;
                }
            }
        });
    }

    private void write(Location location, Consumer<S3Client> requests) {
        connection.call("write", location, client -> {
            requests.accept(client);
            return location;
        });
    }

    private static Optional<StoredFile> head(S3Client client, Location file) {
        if (file.isRoot()) {
            return Optional.empty();
        }
        try {
            HeadObjectResponse head =
                    client.headObject(request -> request.bucket(file.root()).key(file.key()));
            return Optional.of(new StoredFile(file, head.contentLength(), head.eTag()));
        } catch (S3Exception e) {
            if (e.statusCode() == 404 || (e.statusCode() < 500 && isOnlyAPrefix(client, file))) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /**
     * A policy for {@code events/*} denies a look at {@code events}. Where more is wrong, the listing fails too, and
     * unlike the answer to a HEAD, its answer says why.
     */
    private static boolean isOnlyAPrefix(S3Client client, Location location) {
        if (firstKey(client, location.root(), prefix(location)).isPresent()) {
            return true;
        }
        try {
            return !firstKey(client, location.root(), location.key()).equals(Optional.of(location.key()));
        } catch (S3Exception e) {
            return e.statusCode() == 403;
        }
    }

    private static Optional<String> firstKey(S3Client client, String bucket, String prefix) {
        return client
                .listObjectsV2(request ->
                        request.bucket(bucket).prefix(prefix).maxKeys(1).encodingType(EncodingType.URL))
                .contents()
                .stream()
                .map(object -> object.key())
                .findFirst();
    }

    private static Stream<StoredFile> objects(S3Client client, Location folder) {
        return client
                .listObjectsV2Paginator(request ->
                        request.bucket(folder.root()).prefix(prefix(folder)).encodingType(EncodingType.URL))
                .contents()
                .stream()
                .map(object -> new StoredFile(folder.withKey(object.key()), object.size(), object.eTag()));
    }

    private static String prefix(Location folder) {
        return folder.isRoot() ? "" : folder.key() + "/";
    }
}
