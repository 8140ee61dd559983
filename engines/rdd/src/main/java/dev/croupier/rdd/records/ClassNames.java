package dev.croupier.rdd.records;

import com.esotericsoftware.kryo.KryoException;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.io.DataInputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.zip.CRC32C;
import org.apache.commons.io.function.Uncheck;

/**
 * The classes that a {@link Codec} has met. An object names its class by a hash of the name, and the names go once in
 * front of the records. So nothing is registered, and bytes from different tasks can be sorted together undecoded.
 */
public final class ClassNames {
    private final ClassLoader loader;
    private final Map<Integer, String> names = new HashMap<>();
    private final Map<Integer, Class<?>> classes = new HashMap<>();
    private final IdentityHashMap<Class<?>, Integer> ids = new IdentityHashMap<>();

    ClassNames(ClassLoader loader) {
        this.loader = loader;
    }

    /** What a reader must {@link #learn} before it decodes what has been encoded so far. */
    public byte[] toBytes() {
        ByteArrayDataOutput out = ByteStreams.newDataOutput();
        out.writeInt(ids.size());
        ids.keySet().stream().map(Class::getName).sorted().forEach(out::writeUTF);
        return out.toByteArray();
    }

    /** Reads what {@link #toBytes} gave, and no more. */
    public void learn(InputStream bytes) {
        DataInputStream in = new DataInputStream(bytes);
        for (int left = Uncheck.getAsInt(in::readInt); left > 0; left--) {
            add(Uncheck.get(() -> in.readUTF()));
        }
    }

    ClassLoader loader() {
        return loader;
    }

    int idOf(Class<?> type) {
        return ids.computeIfAbsent(type, unseen -> add(unseen.getName()));
    }

    Class<?> classOf(int id) {
        return classes.computeIfAbsent(id, unseen -> {
            try {
                return Class.forName(Objects.requireNonNull(names.get(unseen)), false, loader);
            } catch (ClassNotFoundException e) {
                throw new KryoException("the class " + e.getMessage() + " is in none of the program's jars", e);
            }
        });
    }

    private int add(String name) {
        CRC32C hash = new CRC32C();
        hash.update(name.getBytes(StandardCharsets.UTF_8));
        int id = (int) hash.getValue();
        String earlier = names.putIfAbsent(id, name);
        if (earlier != null && !earlier.equals(name)) {
            throw new KryoException("the names " + earlier + " and " + name + " have one hash. Rename either class");
        }
        return id;
    }
}
