package dev.croupier.storage.s3;

import dev.croupier.storage.Location;
import dev.croupier.storage.StoredFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.MultipartUpload;
import software.amazon.awssdk.services.s3.model.NoSuchUploadException;

/** Uploads and copies of objects, in parts when they are large. Its methods throw the SDK's exceptions. */
record S3Transfers(S3Client client, Location target) {
    /** A part is held in the heap while it is sent. */
    private static final long UPLOAD_PART = 8 << 20;

    /** One request may copy 5 GiB, but would then say nothing for longer than the client waits. */
    static final long COPY_PART = 256 << 20;

    private static final int MOST_PARTS = 10_000;

    /** Stores one part, and returns its ETag. */
    private interface PartSender {
        String send(String uploadId, int number, long offset, long length);
    }

    /**
     * An empty object holds the key while parts are sent. If the process dies, that is how the upload is found: MinIO
     * lists uploads only by their whole key.
     */
    void upload(Path source, long size) {
        RequestBody whole = size <= UPLOAD_PART ? body(source, 0, size) : RequestBody.empty();
        client.putObject(request -> request.bucket(target.root()).key(target.key()), whole);
        if (size > UPLOAD_PART) {
            inParts(
                    size,
                    UPLOAD_PART,
                    (uploadId, number, offset, length) -> client.uploadPart(
                                    request -> request.bucket(target.root())
                                            .key(target.key())
                                            .uploadId(uploadId)
                                            .partNumber(number),
                                    body(source, offset, length))
                            .eTag());
        }
    }

    void copy(StoredFile source, long partSize) {
        Location from = source.location();
        if (source.size() <= partSize) {
            client.copyObject(request -> request.sourceBucket(from.root())
                    .sourceKey(from.key())
                    .destinationBucket(target.root())
                    .destinationKey(target.key()));
            return;
        }
        inParts(
                source.size(),
                partSize,
                (uploadId, number, offset, length) -> client.uploadPartCopy(request -> request.sourceBucket(from.root())
                                .sourceKey(from.key())
                                .copySourceRange("bytes=" + offset + "-" + (offset + length - 1))
                                .destinationBucket(target.root())
                                .destinationKey(target.key())
                                .uploadId(uploadId)
                                .partNumber(number))
                        .copyPartResult()
                        .eTag());
        // A driver may have died in the middle of this same copy.
        abortUploads();
    }

    void abortUploads() {
        for (MultipartUpload upload : client.listMultipartUploadsPaginator(
                        request -> request.bucket(target.root()).prefix(uploadsPrefix(target)))
                .uploads()) {
            if (upload.key().equals(target.key())) {
                abort(upload.uploadId());
            }
        }
    }

    /** A directory bucket lists uploads only by folder, and MinIO only by their whole key. */
    static String uploadsPrefix(Location file) {
        boolean directoryBucket = file.root().endsWith("--x-s3") || file.root().endsWith("--xa-s3");
        return directoryBucket ? file.key().substring(0, file.key().lastIndexOf('/') + 1) : file.key();
    }

    private void inParts(long size, long smallestPart, PartSender sender) {
        long partSize = Math.max(smallestPart, size / MOST_PARTS + 1);
        String uploadId = client.createMultipartUpload(
                        request -> request.bucket(target.root()).key(target.key()))
                .uploadId();
        try {
            List<CompletedPart> parts = new ArrayList<>();
            for (long offset = 0; offset < size; offset += partSize) {
                int number = parts.size() + 1;
                String tag = sender.send(uploadId, number, offset, Math.min(partSize, size - offset));
                parts.add(CompletedPart.builder().partNumber(number).eTag(tag).build());
            }
            client.completeMultipartUpload(request -> request.bucket(target.root())
                    .key(target.key())
                    .uploadId(uploadId)
                    .multipartUpload(upload -> upload.parts(parts)));
        } catch (RuntimeException fault) {
            abortAfter(fault, uploadId);
            throw fault;
        }
    }

    /** The SDK sends nothing for an interrupted thread, and a cancelled task's is. */
    private void abortAfter(RuntimeException fault, String uploadId) {
        boolean interrupted = Thread.interrupted();
        try {
            abort(uploadId);
        } catch (SdkException e) {
            fault.addSuppressed(e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void abort(String uploadId) {
        try {
            client.abortMultipartUpload(
                    request -> request.bucket(target.root()).key(target.key()).uploadId(uploadId));
        } catch (NoSuchUploadException e) {
            // It has ended, one way or the other.
        }
    }

    private static RequestBody body(Path source, long offset, long length) {
        byte[] bytes = new byte[Math.toIntExact(length)];
        try (RandomAccessFile file = new RandomAccessFile(source.toFile(), "r")) {
            file.seek(offset);
            file.readFully(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return RequestBody.fromContentProvider(
                () -> new ByteArrayInputStream(bytes), length, "application/octet-stream");
    }
}
