package dev.croupier.commit;

/** What this run of the program has made so far must not be published, but a fresh run would do. */
final class RunAgain extends RuntimeException {
    private static final long serialVersionUID = 1L;

    RunAgain(String reason) {
        super(reason);
    }
}
