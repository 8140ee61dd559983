package dev.croupier.benchmarks;

/** An engine, and the way in which it is timed. */
enum Peer {
    CROUPIER("Croupier"),
    COLD_SPARK("cold Spark"),
    WARM_SPARK("warm Spark"),
    WARM_COMET("warm Comet"),
    DUCKDB("DuckDB");

    private final String title;

    Peer(String title) {
        this.title = title;
    }

    String title() {
        return title;
    }
}
