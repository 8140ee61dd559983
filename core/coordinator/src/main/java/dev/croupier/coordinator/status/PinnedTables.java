package dev.croupier.coordinator.status;

import static java.util.Objects.requireNonNullElse;

import dev.croupier.crd.TableStatus;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The version of each table that a job reads. It is in the status, so that it outlives drivers and the operator. */
public final class PinnedTables {
    private final Map<String, Long> versions = new LinkedHashMap<>();
    private int room = StatusLimits.TABLES_BYTES;

    /** False if there is no room for another table. */
    public boolean pin(String table, long version) {
        int bytes = versions.containsKey(table) ? 0 : Texts.jsonBytes(table) + StatusLimits.TABLE_FIXED_BYTES;
        if (bytes > room) {
            return false;
        }
        room -= bytes;
        versions.put(table, version);
        return true;
    }

    public Map<String, Long> versions() {
        return Collections.unmodifiableMap(versions);
    }

    void inherit(@Nullable List<TableStatus> stored) {
        requireNonNullElse(stored, List.<TableStatus>of()).forEach(each -> pin(each.table(), each.version()));
    }

    @Nullable
    List<TableStatus> status() {
        return versions.isEmpty()
                ? null
                : versions.entrySet().stream()
                        .map(each -> new TableStatus(each.getKey(), each.getValue()))
                        .toList();
    }
}
