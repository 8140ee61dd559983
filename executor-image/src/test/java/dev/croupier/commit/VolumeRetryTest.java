package dev.croupier.commit;

class VolumeRetryTest extends RetryContract {
    @Override
    String newRoot() {
        return "data";
    }
}
