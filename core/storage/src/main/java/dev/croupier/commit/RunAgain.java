package dev.croupier.commit;

/** What this run of the program has made so far must not be published, but a fresh run would do. */
final class RunAgain extends RuntimeException {
    RunAgain(String reason) {
        super(reason);
    }
}
