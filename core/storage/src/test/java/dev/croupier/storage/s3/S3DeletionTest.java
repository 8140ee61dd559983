package dev.croupier.storage.s3;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croupier.failure.JobFailure;
import dev.croupier.failure.StorageUnreachable;
import dev.croupier.storage.Location;
import java.io.UncheckedIOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.s3.model.S3Error;

/** The faults of single keys in the answer to a deletion, which no real store gives on demand. */
class S3DeletionTest {
    @Test
    void aKeyThatIsGoneIsDeleted() {
        assertThatCode(() -> check("NoSuchKey")).doesNotThrowAnyException();
    }

    @Test
    void aPassingFaultIsAnOutage() {
        assertThatThrownBy(() -> check("NoSuchKey", "InternalError"))
                .isInstanceOf(StorageUnreachable.class)
                .hasMessage("cannot delete s3://bucket/out/part: InternalError: Sorry.");
        assertThatThrownBy(() -> check("SlowDown")).isInstanceOf(StorageUnreachable.class);
    }

    @Test
    void otherFaultsAreNotWaitedOut() {
        assertThatThrownBy(() -> check("AccessDenied")).isInstanceOf(JobFailure.class);
        assertThatThrownBy(() -> check("InvalidRequest")).isExactlyInstanceOf(UncheckedIOException.class);
    }

    private static void check(String... codes) {
        S3Storage.checkDeleted(
                new Location("s3://bucket/out"),
                Stream.of(codes)
                        .map(code -> S3Error.builder()
                                .key("out/part")
                                .code(code)
                                .message("Sorry.")
                                .build())
                        .toList());
    }
}
