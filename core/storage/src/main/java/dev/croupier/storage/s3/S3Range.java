package dev.croupier.storage.s3;

import dev.croupier.failure.JobFailure;
import dev.croupier.storage.Location;
import dev.croupier.storage.RangeStream;
import dev.croupier.storage.StoredFile;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** A range of one version of an object. When the connection breaks, it asks for the rest. */
final class S3Range extends RangeStream {
    private static final int ATTEMPTS_WITHOUT_PROGRESS = 4;

    private final S3Connection connection;
    private @Nullable ResponseInputStream<GetObjectResponse> body;

    S3Range(S3Connection connection, StoredFile file, long offset, long length) {
        super(file, offset, length);
        this.connection = connection;
    }

    @Override
    protected int fill(byte[] buffer, int offset, int length) throws IOException {
        Exception fault = null;
        for (int attempt = 0; attempt < ATTEMPTS_WITHOUT_PROGRESS; attempt++) {
            if (body == null) {
                body = request();
                checkHoldsTheRange(body.response());
            }
            try {
                int count = body.read(buffer, offset, length);
                if (count > 0) {
                    return count;
                }
            } catch (IOException | SdkException e) {
                fault = e;
            }
            close();
        }
        throw new IOException("cannot read " + file().location() + ": the connection keeps breaking", fault);
    }

    @Override
    public void close() throws IOException {
        ResponseInputStream<GetObjectResponse> open = body;
        body = null;
        if (open != null && position() < end()) {
            // Closing would download the rest, to keep the connection.
            open.abort();
        } else if (open != null) {
            open.close();
        }
    }

    /** A store may ignore Range or If-Match, or decompress an object on its way, and still answer with a success. */
    private void checkHoldsTheRange(GetObjectResponse reply) throws IOException {
        String range = reply.contentRange();
        boolean asAsked = range == null
                ? position() == 0 && Long.valueOf(file().size()).equals(reply.contentLength())
                : range.matches("bytes " + position() + "-\\d+/(" + file().size() + "|\\*)");
        boolean sameVersion = reply.eTag() == null || unquoted(reply.eTag()).equals(unquoted(file().version()));
        if (asAsked && sameVersion) {
            return;
        }
        close();
        throw asAsked || (range != null && !sameVersion)
                ? file().changed()
                : JobFailure.badData("cannot read " + file().location() + ": asked for bytes " + position() + " to "
                        + (end() - 1) + " of " + file().size() + ", the store sent "
                        + (range == null ? "the whole object" : range)
                        + ". Some do so for an object with Content-Encoding: gzip. Store it again without that, and with"
                        + " .gz at the end of its name");
    }

    private static String unquoted(String eTag) {
        return eTag.replace("\"", "");
    }

    private ResponseInputStream<GetObjectResponse> request() {
        Location location = file().location();
        return connection.call("read", location, client -> {
            try {
                return client.getObject(request -> request.bucket(location.root())
                        .key(location.key())
                        .ifMatch(file().version())
                        .range("bytes=" + position() + "-" + (end() - 1)));
            } catch (S3Exception e) {
                // Gone, another ETag, or shorter than the range.
                throw Set.of(404, 412, 416).contains(e.statusCode()) ? file().changed() : e;
            }
        });
    }
}
