package dev.croupier.program;

import dev.croupier.lineage.Serialization;
import dev.croupier.lineage.TaskCode;
import dev.croupier.storage.Storages;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decodes the code of one executor's stages. A program's comes after its {@link ClassPath}, which is all it needs. */
public final class TaskCodes {
    /**
     * The executors of a local run share their JVM and their scratch folder, and so one copy of the jars and of the
     * compiled code. A loader that is collected closes its files.
     */
    private static final Map<Key, WeakReference<ProgramLoader>> LOADERS = new HashMap<>();

    private record Key(Path scratch, ClassPath classPath) {}

    /** Code, and the context class loader to run it with. */
    public record Decoded(TaskCode code, ClassLoader loader) {}

    private final Storages storages;
    private final Path scratch;
    private @Nullable ProgramLoader latest;

    /** Keeps copies of the jars in {@code scratch}, which must outlast the job's executors. */
    public TaskCodes(Storages storages, Path scratch) {
        this.storages = storages;
        this.scratch = scratch;
    }

    /** What goes before the code of each of a program's stages. */
    public static byte[] preamble(ClassPath classPath) {
        return Serialization.toBytes(classPath);
    }

    public synchronized Decoded decode(byte[] bytes) throws IOException {
        InputStream in = new ByteArrayInputStream(bytes);
        Object first = Serialization.read(in);
        if (!(first instanceof ClassPath classPath)) {
            return new Decoded((TaskCode) first, TaskCodes.class.getClassLoader());
        }
        if (latest == null || !latest.classPath().equals(classPath)) {
            latest = loader(classPath);
        }
        return new Decoded((TaskCode) Serialization.read(in), latest);
    }

    private ProgramLoader loader(ClassPath classPath) throws IOException {
        synchronized (LOADERS) {
            LOADERS.values().removeIf(reference -> reference.refersTo(null));
            Key key = new Key(scratch, classPath);
            WeakReference<ProgramLoader> known = LOADERS.get(key);
            ProgramLoader loader = known == null ? null : known.get();
            if (loader == null) {
                loader = classPath.reopen(storages, scratch);
                LOADERS.put(key, new WeakReference<>(loader));
            }
            return loader;
        }
    }
}
