package dev.croupier.lineage;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;

/** Task code and task results as bytes. Only the pods of the job that wrote them ever decode them. */
public final class Serialization {
    private Serialization() {}

    public static byte[] toBytes(Serializable value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    public static Object fromBytes(byte[] bytes) throws IOException {
        return read(new ByteArrayInputStream(bytes));
    }

    /** Reads what one {@link #toBytes} wrote, and no further. */
    public static Object read(InputStream bytes) throws IOException {
        try {
            return new ObjectInputStream(bytes).readObject();
        } catch (ClassNotFoundException e) {
            throw new IOException(e);
        }
    }
}
