package dev.croupier.commit;

import dev.croupier.storage.Minio;
import org.junit.jupiter.api.Tag;

@Tag("s3")
class S3CommitTest extends CommitContract {
    @Override
    String newRoot() {
        return Minio.newBucket();
    }
}
