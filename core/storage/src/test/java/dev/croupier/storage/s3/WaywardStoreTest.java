package dev.croupier.storage.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.croupier.commit.JobOutputs;
import dev.croupier.commit.OutputCommitter;
import dev.croupier.commit.SaveMode;
import dev.croupier.failure.JobFailure;
import dev.croupier.failure.StorageUnreachable;
import dev.croupier.storage.Location;
import dev.croupier.storage.Storages;
import dev.croupier.storage.StoredFile;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Answers that some stores give and MinIO does not, from a server on loopback that knows one object. */
class WaywardStoreTest {
    private static final StoredFile FILE = new StoredFile(new Location("s3://bucket/a.txt"), 10, "\"v1\"");
    private static final Map<String, String> SETTINGS =
            Map.of("aws.region", "us-east-1", "aws.accessKeyId", "test", "aws.secretAccessKey", "test");

    private final Properties before = (Properties) System.getProperties().clone();
    private HttpServer server;
    private Storages storages;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.start();
        SETTINGS.forEach(System::setProperty);
        System.setProperty(
                "aws.endpointUrl", "http://127.0.0.1:" + server.getAddress().getPort());
        storages = new Storages(Map.of());
    }

    @AfterEach
    void stop() {
        storages.close();
        server.stop(0);
        System.setProperties(before);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "0 | 200 | | v1 | 0123456789 and all that was decompressed | Content-Encoding: gzip",
                "4 | 200 | | v1 | 0123456789 | the store sent the whole object",
                "4 | 206 | bytes 0-5/10 | v1 | 012345 | the store sent bytes 0-5/10",
                "4 | 206 | bytes 4-9/10 | v2 | 456789 | was changed or removed"
            })
    void aReplyMustHoldWhatWasAskedFor(
            long offset, int status, String range, String eTag, String body, String message) {
        server.createContext("/", exchange -> {
            exchange.getResponseHeaders().add("ETag", '"' + eTag + '"');
            if (range != null) {
                exchange.getResponseHeaders().add("Content-Range", range);
            }
            reply(exchange, status, body);
        });

        assertThatThrownBy(() -> storages.read(FILE, offset, 10).readAllBytes())
                .isInstanceOf(JobFailure.class)
                .hasMessageContainingAll("s3://bucket/a.txt", message);
    }

    @Test
    void theWholeObjectDoesForARangeFromItsStart() {
        server.createContext("/", exchange -> reply(exchange, 200, "0123456789"));

        assertThat(storages.read(FILE, 0, 4)).hasContent("0123");
    }

    @Test
    void anErrorInsideASuccessfulCopyIsAnOutage() {
        server.createContext("/", exchange -> {
            exchange.getResponseHeaders().add("Content-Length", "10");
            exchange.getResponseHeaders().add("ETag", FILE.version());
            boolean copy = exchange.getRequestMethod().equals("PUT");
            reply(exchange, 200, copy ? "<Error><Code>InternalError</Code><Message>Sorry.</Message></Error>" : "");
        });
        Location file = FILE.location();

        assertThatThrownBy(() -> storages.of(file).move(Map.of(file, file.child("b"))))
                .isInstanceOf(StorageUnreachable.class)
                .hasMessageContaining("InternalError");
    }

    @Test
    void aStoreThatIgnoresIfNoneMatchIsRefusedBeforeAnythingIsStaged() {
        server.createContext("/", exchange -> reply(exchange, 200, ""));
        OutputCommitter output =
                new JobOutputs("job", storages).committer(new Location("s3://bucket/out"), SaveMode.APPEND, 0);

        assertThatThrownBy(output::begin)
                .isInstanceOf(JobFailure.class)
                .hasMessageContaining("s3://bucket/out: the store ignores If-None-Match");
    }

    @ParameterizedTest
    @CsvSource({"s3://lake/a/b, a/b", "s3://lake--use1-az4--x-s3/a/b, a/", "s3://lake--use1-az4--x-s3/b, ''"})
    void aDirectoryBucketIsAskedForUploadsByFolder(String file, String prefix) {
        assertThat(S3Transfers.uploadsPrefix(new Location(file))).isEqualTo(prefix);
    }

    private static void reply(HttpExchange exchange, int status, String body) throws IOException {
        try (exchange) {
            exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(status, body.isEmpty() ? -1 : body.length());
            exchange.getResponseBody().write(body.getBytes(UTF_8));
        }
    }
}
