package dev.croupier.tables.delta;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croupier.commit.PublishedOutput;
import dev.croupier.crd.OutputMode;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.tables.model.Change;
import dev.croupier.tables.model.TableField;
import dev.croupier.tables.model.WriteLayout;
import dev.croupier.tables.model.WrittenFile;
import io.delta.kernel.Operation;
import io.delta.kernel.Snapshot;
import io.delta.kernel.Table;
import io.delta.kernel.Transaction;
import io.delta.kernel.TransactionCommitResult;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.internal.json.JsonUtils;
import io.delta.kernel.exceptions.ConcurrentWriteException;
import io.delta.kernel.exceptions.MaxCommitRetryLimitReachedException;
import io.delta.kernel.exceptions.TableAlreadyExistsException;
import io.delta.kernel.expressions.Column;
import io.delta.kernel.hook.PostCommitHook;
import io.delta.kernel.internal.SnapshotImpl;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.SingleAction;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes the version after one. The job's transaction id in it says which version that is. */
record DeltaWriter(DeltaVersion base) {
    private static final Logger LOG = LoggerFactory.getLogger(DeltaWriter.class);
    private static final String ENGINE = "Croupier";

    /** Those that ask nothing of a writer which we, or the kernel, do not do or refuse. */
    private static final Set<String> KNOWN_FEATURES = Set.of(
            "appendOnly",
            "invariants",
            "checkConstraints",
            "changeDataFeed",
            "generatedColumns",
            "identityColumns",
            "columnMapping",
            "deletionVectors",
            "timestampNtz",
            "v2Checkpoint",
            "domainMetadata",
            "rowTracking",
            "inCommitTimestamp",
            "typeWidening",
            "vacuumProtocolCheck",
            "clustering",
            "variantType");

    /** With one of these on, a row may not be removed, or not without more than we write. */
    private static final List<String> ONLY_APPEND =
            List.of("delta.appendOnly", "delta.enableChangeDataFeed", "delta.enableRowTracking");

    WriteLayout layout(OutputMode mode) {
        base.snapshot().ifPresent(snapshot -> checkFeatures(snapshot, mode));
        // The kernel refuses constraints, generated columns and keys that it cannot spell when it starts one.
        transaction("rehearsal");
        return new WriteLayout(
                base.engine().log().folder(),
                base.keys().stream()
                        .map(key ->
                                new WriteLayout.Key(key.name(), List.of(key.name()), template(key), Optional.empty()))
                        .toList(),
                true,
                Map.of());
    }

    Optional<PublishedOutput> commitOf(String job) {
        return base.snapshot()
                .flatMap(snapshot -> snapshot.getLatestTransactionVersion(base.engine(), application(job)))
                .map(version -> base.engine().log().actions(version, "add"))
                .map(files -> new PublishedOutput(
                        base.engine().name(),
                        files.stream()
                                .mapToLong(file -> DeltaStatistics.parse(
                                                Optional.of(file.path("stats").asText()))
                                        .rows())
                                .sum(),
                        files.size(),
                        files.stream()
                                .mapToLong(file -> file.path("size").asLong())
                                .sum(),
                        Optional.empty()));
    }

    boolean commit(Change change) {
        List<Row> actions = new ArrayList<>();
        if (change.mode() != OutputMode.APPEND && change.mode() != OutputMode.ERROR) {
            Predicate<AddFile> replaced = replaced(change);
            base.visit(file -> {
                if (replaced.test(file)) {
                    actions.add(
                            SingleAction.createRemoveFileSingleAction(file.toRemoveFileRow(true, Optional.empty())));
                }
            });
        }
        change.added().forEach(file -> actions.add(add(file)));
        Optional<Transaction> transaction = transaction(change.job());
        if (transaction.isEmpty()) {
            return false;
        }
        try {
            settle(transaction
                    .get()
                    .commit(
                            base.engine(),
                            CloseableIterable.inMemoryIterable(Utils.toCloseableIterator(actions.iterator()))));
            return true;
        } catch (ConcurrentWriteException | MaxCommitRetryLimitReachedException e) {
            return false;
        }
    }

    /** Nothing if another writer has created the table. With retries, the kernel would commit over an append that an overwrite has not seen. */
    private Optional<Transaction> transaction(String job) {
        KernelEngine engine = base.engine();
        long next = base.number() + 1;
        if (base.snapshot().isPresent()) {
            return Optional.of(base.snapshot()
                    .get()
                    .buildUpdateTableTransaction(ENGINE, Operation.WRITE)
                    .withTransactionId(application(job), next)
                    .withMaxRetries(0)
                    .build(engine));
        }
        try {
            return Optional.of(Table.forPath(engine, LogFiles.ROOT)
                    .createTransactionBuilder(engine, ENGINE, Operation.CREATE_TABLE)
                    .withSchema(engine, base.struct())
                    .withPartitionColumns(
                            engine, base.keys().stream().map(TableField::name).toList())
                    .withTransactionId(engine, application(job), next)
                    .withMaxRetries(0)
                    .build(engine));
        } catch (TableAlreadyExistsException e) {
            return Optional.empty();
        }
    }

    /** The version stands without these. */
    private void settle(TransactionCommitResult result) {
        LogFiles log = base.engine().log();
        try {
            if (base.snapshot().isEmpty()) {
                log.files().storages().of(log.folder()).delete(List.of(log.marker()));
            }
            for (PostCommitHook hook : result.getPostCommitHooks()) {
                if (hook.getType() == PostCommitHook.PostCommitHookType.CHECKPOINT) {
                    hook.threadSafeInvoke(base.engine());
                }
            }
        } catch (IOException | RuntimeException e) {
            LOG.warn("Version {} of {} is committed, but its log was not tidied", result.getVersion(), log.folder(), e);
        }
    }

    private Predicate<AddFile> replaced(Change change) {
        if (change.mode() != OutputMode.OVERWRITE_PARTITIONS) {
            return file ->
                    change.mode() == OutputMode.OVERWRITE || change.removed().contains(base.locate(file));
        }
        Set<List<@Nullable String>> written =
                change.added().stream().map(WrittenFile::keys).collect(Collectors.toSet());
        Map<Map<String, String>, Boolean> known = new HashMap<>();
        return file -> known.computeIfAbsent(base.constants(file), partition -> written.contains(respelled(partition)));
    }

    /** Writers spell one value in several ways. */
    private List<@Nullable String> respelled(Map<String, String> partition) {
        String items = Sql.list(
                base.keys(),
                key -> template(key).formatted("CAST(" + partition.get(key.name()) + " AS " + key.scalar() + ")"));
        return base.engine()
                .session()
                .<List<@Nullable String>>query("SELECT " + items, row -> {
                    List<@Nullable String> texts = new ArrayList<>();
                    for (int column = 1; column <= base.keys().size(); column++) {
                        texts.add(row.getString(column));
                    }
                    return texts;
                })
                .get(0);
    }

    private Row add(WrittenFile file) {
        ObjectNode add = LogFiles.JSON
                .createObjectNode()
                .put("path", file.path())
                .put("size", file.bytes())
                .put("modificationTime", System.currentTimeMillis())
                .put("dataChange", true)
                .put("stats", DeltaStatistics.of(file, base.schema().fields()));
        ObjectNode partition = add.putObject("partitionValues");
        for (int i = 0; i < base.keys().size(); i++) {
            partition.put(base.keys().get(i).stored().name(), file.keys().get(i));
        }
        return SingleAction.createAddFileSingleAction(JsonUtils.rowFromJson(add.toString(), AddFile.FULL_SCHEMA));
    }

    private void checkFeatures(Snapshot snapshot, OutputMode mode) {
        for (Column key :
                ((SnapshotImpl) snapshot).getPhysicalClusteringColumns().orElse(List.of())) {
            if (base.schema().fields().stream()
                    .noneMatch(field -> List.of(key.getNames())
                                    .equals(List.of(field.stored().name()))
                            && (field.isCounted() || field.scalar().equals("VARCHAR")))) {
                throw JobFailure.invalidJob("it is clustered by " + String.join(".", key.getNames())
                        + ", for whose type Croupier writes no statistics");
            }
        }
        for (String feature : snapshot.getProtocol().getWriterFeatures()) {
            if (!KNOWN_FEATURES.contains(feature)) {
                throw JobFailure.invalidJob("it has the table feature " + feature + ", which Croupier does not write");
            }
        }
        for (String property : ONLY_APPEND) {
            if (mode != OutputMode.APPEND
                    && mode != OutputMode.ERROR
                    && Boolean.parseBoolean(snapshot.getTableProperties().get(property))) {
                throw JobFailure.invalidJob("it has " + property + " on, so Croupier can only append to it");
            }
        }
    }

    /** A partition's value as the log spells it. */
    private static String template(TableField key) {
        return switch (key.scalar()) {
            case "DATE" -> time(key, "%Y-%m-%d");
            case "TIMESTAMP" -> time(key, "%Y-%m-%d %H:%M:%S.%f");
            case "TIMESTAMP WITH TIME ZONE" -> time(key, "%Y-%m-%dT%H:%M:%S.%fZ");
            case "FLOAT", "DOUBLE" -> "replace(replace(CAST(%1$s AS VARCHAR), 'inf', 'Infinity'), 'nan', 'NaN')";
            case "VARCHAR" ->
                "CASE WHEN %1$s = '' THEN error("
                        + Sql.literal("the column " + key.name()
                                        + " of partitionBy holds empty text, which Delta reads as NULL. Select nullif("
                                        + key.name() + ", '') to have it NULL, or a word in its place")
                                .replace("%", "%%")
                        + ") ELSE %1$s END";
            case "BLOB" -> throw JobFailure.invalidJob("partitionBy cannot take the bytes of " + key.name());
            default -> "CAST(%1$s AS VARCHAR)";
        };
    }

    private static String time(TableField key, String format) {
        String refusal = Sql.literal("the column " + key.name()
                + " of partitionBy holds a time outside the years 1 to 9999, which Delta cannot spell");
        return "CASE WHEN %1$s < '0001-01-01' OR %1$s >= '10000-01-01' THEN error(" + refusal.replace("%", "%%")
                + ") ELSE strftime(%1$s, '" + format.replace("%", "%%") + "') END";
    }

    private static String application(String job) {
        return "croupier-" + job;
    }
}
