package dev.croupier.commit;

import org.junit.jupiter.api.Tag;

@Tag("slow")
class VolumeRetryTest extends RetryContract {
    @Override
    String newRoot() {
        return "data";
    }
}
