package dev.croupier.storage;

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
    int fill(byte[] buffer, int offset, int length) throws IOException {
        Exception fault = null;
        for (int attempt = 0; attempt < ATTEMPTS_WITHOUT_PROGRESS; attempt++) {
            if (body == null) {
                body = request();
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
