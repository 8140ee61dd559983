package dev.croupier.tables;

import dev.croupier.commit.PublishedOutput;
import dev.croupier.crd.OutputMode;
import dev.croupier.storage.Location;
import dev.croupier.tables.model.Change;
import dev.croupier.tables.model.LiveFile;
import dev.croupier.tables.model.TableField;
import dev.croupier.tables.model.TableSchema;
import dev.croupier.tables.model.TableVersion;
import dev.croupier.tables.model.ValueFilter;
import dev.croupier.tables.model.WriteLayout;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** A table that had no snapshot when the job first read it, and has one now. Nothing can be committed onto it. */
record BeforeItsRows(TableVersion later) implements TableVersion {
    @Override
    public long number() {
        return NONE;
    }

    @Override
    public TableSchema schema() {
        return later.schema();
    }

    @Override
    public Set<String> partitionedBy() {
        return later.partitionedBy();
    }

    @Override
    public void visitFiles(BiConsumer<LiveFile, Function<TableField, Optional<Bounds>>> visitor) {}

    @Override
    public Set<Location> filesThatMayMatch(List<ValueFilter> filters) {
        return Set.of();
    }

    @Override
    public WriteLayout layout(OutputMode mode) {
        return later.layout(mode);
    }

    @Override
    public Optional<PublishedOutput> commitOf(String job) {
        return Optional.empty();
    }

    @Override
    public boolean commit(Change change) {
        return false;
    }
}
