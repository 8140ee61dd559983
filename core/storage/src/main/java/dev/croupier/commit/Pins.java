package dev.croupier.commit;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.ObjLongConsumer;

/** The version at which a job reads each table, which is the same for all its drivers. For one thread. */
public final class Pins {
    private final Map<String, Long> versions;
    private final ObjLongConsumer<String> keeper;

    /** For a job that has only one driver. */
    public Pins() {
        this(Map.of(), (table, version) -> {});
    }

    /** Takes what earlier drivers pinned, and what keeps a new pin for later ones. */
    public Pins(Map<String, Long> earlier, ObjLongConsumer<String> keeper) {
        this.versions = new HashMap<>(earlier);
        this.keeper = keeper;
    }

    public Optional<Long> of(String table) {
        return Optional.ofNullable(versions.get(table));
    }

    public void pin(String table, long version) {
        keeper.accept(table, version);
        versions.put(table, version);
    }
}
