package dev.croupier.rdd.records;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** Java's own serialization, for classes that only it can take apart. What they hold that it refuses goes by Kryo. */
final class JavaSerialized extends Serializer<Object> {
    private final Set<Object> open = Collections.newSetFromMap(new IdentityHashMap<>(2));

    @Override
    public void write(Kryo kryo, Output output, Object object) {
        if (!(object instanceof Serializable)) {
            throw new KryoException(
                    object.getClass().isHidden()
                            ? "it holds a lambda that is not Serializable"
                            : object.getClass().getName()
                                    + " has state that only the JDK can see, and is not Serializable. Make it where it is used, say in mapPartitions");
        }
        List<Object> setAside = new ArrayList<>();
        byte[] bytes;
        try {
            bytes = JavaBytes.write(object, part -> !(part instanceof Serializable), setAside);
        } catch (IOException e) {
            throw new KryoException(e);
        }
        // The parts are read before their owner exists, and so could not point back at it.
        if (!open.add(object)) {
            throw new KryoException("a " + object.getClass().getName()
                    + " is in a cycle with objects that are not Serializable. Make them so");
        }
        try {
            kryo.writeClassAndObject(output, setAside);
        } finally {
            open.remove(object);
        }
        output.writeVarInt(bytes.length, true);
        output.writeBytes(bytes);
    }

    @Override
    public Object read(Kryo kryo, Input input, Class<?> type) {
        List<?> setAside = (List<?>) kryo.readClassAndObject(input);
        try {
            return JavaBytes.read(input.readBytes(input.readVarInt(true)), kryo.getClassLoader(), setAside);
        } catch (IOException e) {
            throw new KryoException(e);
        }
    }
}
