package dev.croupier.rdd.records;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** Java's own serialization, for classes that only it can take apart. What they hold that it refuses goes by Kryo. */
final class JavaSerialized extends Serializer<Object> {
    @Override
    public void write(Kryo kryo, Output output, Object object) {
        if (!(object instanceof Serializable)) {
            throw new KryoException(
                    object.getClass().isHidden()
                            ? "it holds a lambda that is not Serializable"
                            : object.getClass().getName()
                                    + " has state that only the JDK can see, and is not Serializable");
        }
        List<Object> setAside = new ArrayList<>();
        byte[] bytes;
        try {
            bytes = JavaBytes.write(object, part -> !(part instanceof Serializable), setAside);
        } catch (IOException e) {
            throw new KryoException(e);
        }
        kryo.writeClassAndObject(output, setAside);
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
