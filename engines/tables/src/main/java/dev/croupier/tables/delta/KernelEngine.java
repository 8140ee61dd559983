package dev.croupier.tables.delta;

import dev.croupier.duckdb.Session;
import dev.croupier.failure.JobFailure;
import dev.croupier.tables.model.LibraryCalls;
import io.delta.kernel.defaults.engine.DefaultExpressionHandler;
import io.delta.kernel.defaults.engine.DefaultFileSystemClient;
import io.delta.kernel.defaults.engine.DefaultJsonHandler;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.engine.ExpressionHandler;
import io.delta.kernel.engine.FileSystemClient;
import io.delta.kernel.engine.JsonHandler;
import io.delta.kernel.engine.ParquetHandler;
import java.io.UncheckedIOException;
import java.util.function.Supplier;

/** What Delta's kernel works with, for one table. */
record KernelEngine(LogFiles log, Session session) implements Engine {
    String name() {
        return log.folder().toString();
    }

    /** Throws as {@link LibraryCalls} does, with the table's own name in the kernel's messages. */
    <T> T call(Supplier<T> work) {
        try {
            return LibraryCalls.on(name(), thrown -> thrown.getCause() instanceof UncheckedIOException, work);
        } catch (JobFailure failure) {
            throw new JobFailure(
                    failure.reason(), String.valueOf(failure.getMessage()).replace(LogFiles.ROOT, name()), failure);
        }
    }

    @Override
    public ExpressionHandler getExpressionHandler() {
        return new DefaultExpressionHandler();
    }

    @Override
    public JsonHandler getJsonHandler() {
        return new DefaultJsonHandler(log);
    }

    @Override
    public FileSystemClient getFileSystemClient() {
        return new DefaultFileSystemClient(log);
    }

    @Override
    public ParquetHandler getParquetHandler() {
        return new Checkpoints(log, session);
    }
}
