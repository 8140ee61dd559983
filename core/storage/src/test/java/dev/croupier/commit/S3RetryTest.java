package dev.croupier.commit;

import dev.croupier.storage.Minio;
import org.junit.jupiter.api.Tag;

@Tag("s3")
class S3RetryTest extends RetryContract {
    @Override
    String newRoot() {
        return Minio.newBucket();
    }
}
