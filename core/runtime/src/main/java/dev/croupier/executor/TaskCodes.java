package dev.croupier.executor;

import dev.croupier.lineage.TaskCode;
import dev.croupier.lineage.UserClasses;
import dev.croupier.storage.Storages;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.lang3.SerializationUtils;
import org.jspecify.annotations.Nullable;

/** Decodes the code of one executor's stages. Code that needs {@link UserClasses} comes after those. */
public final class TaskCodes {
    /**
     * The executors of a local run share their JVM and their scratch folder, and so one copy of the jars and of the
     * compiled code. A loader that is collected closes its files.
     */
    private static final Map<Key, WeakReference<ClassLoader>> LOADERS = new HashMap<>();

    private record Key(Path scratch, UserClasses classes) {}

    /** Code, and the context class loader to run it with. */
    public record Decoded(TaskCode code, ClassLoader loader) {}

    private final Storages storages;
    private final Path scratch;

    /** Keeps the loader from being collected between stages. */
    @SuppressWarnings("UnusedVariable")
    private @Nullable ClassLoader latest;

    /** Keeps copies of the jars in {@code scratch}, which must outlast the job's executors. */
    public TaskCodes(Storages storages, Path scratch) {
        this.storages = storages;
        this.scratch = scratch;
    }

    public synchronized Decoded decode(byte[] bytes) throws IOException {
        InputStream in = new ByteArrayInputStream(bytes);
        Object first = SerializationUtils.deserialize(in);
        if (!(first instanceof UserClasses classes)) {
            return new Decoded((TaskCode) first, TaskCodes.class.getClassLoader());
        }
        ClassLoader loader = loader(classes);
        latest = loader;
        return new Decoded(SerializationUtils.deserialize(in), loader);
    }

    private ClassLoader loader(UserClasses classes) throws IOException {
        synchronized (LOADERS) {
            LOADERS.values().removeIf(reference -> reference.refersTo(null));
            Key key = new Key(scratch, classes);
            WeakReference<ClassLoader> known = LOADERS.get(key);
            ClassLoader loader = known == null ? null : known.get();
            if (loader == null) {
                loader = classes.load(storages, scratch);
                LOADERS.put(key, new WeakReference<>(loader));
            }
            return loader;
        }
    }
}
