package dev.croupier.rdd.records;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.util.List;
import java.util.function.Predicate;

/** Java serialization of a user's objects, with chosen parts carried beside the bytes. */
public final class JavaBytes {
    private record Placeholder(int index) implements Serializable {}

    private JavaBytes() {}

    /** Adds each part that {@code isSetAside} accepts to {@code setAside}, and writes its place there instead. */
    public static byte[] write(Object root, Predicate<Object> isSetAside, List<Object> setAside) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes) {
            {
                enableReplaceObject(true);
            }

            @Override
            protected Object replaceObject(Object part) {
                if (!isSetAside.test(part)) {
                    return part;
                }
                setAside.add(part);
                return new Placeholder(setAside.size() - 1);
            }
        }) {
            out.writeObject(root);
        }
        return bytes.toByteArray();
    }

    /** Puts the elements of {@code parts} where those that were set aside stood. */
    public static Object read(byte[] bytes, ClassLoader loader, List<?> parts) throws IOException {
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes)) {
            {
                enableResolveObject(true);
            }

            @Override
            protected Class<?> resolveClass(ObjectStreamClass described) throws IOException, ClassNotFoundException {
                try {
                    return Class.forName(described.getName(), false, loader);
                } catch (ClassNotFoundException e) {
                    // Primitives, and the engine's own classes, which the user's loader does not show.
                    return super.resolveClass(described);
                }
            }

            @Override
            protected Object resolveObject(Object part) {
                return part instanceof Placeholder placeholder ? parts.get(placeholder.index()) : part;
            }
        }) {
            return in.readObject();
        } catch (ClassNotFoundException e) {
            throw new IOException("the class " + e.getMessage() + " is in none of the program's jars", e);
        }
    }
}
