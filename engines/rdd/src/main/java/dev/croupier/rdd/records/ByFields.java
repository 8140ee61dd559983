package dev.croupier.rdd.records;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.croupier.api.internal.Fields;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;

/**
 * An object, by its fields that are not transient. Kryo's own serializer writes fields unchecked, so a value that comes
 * back as another class would crash the JVM, and it cannot take a subclass of {@code AbstractMap}.
 */
final class ByFields extends Serializer<Object> {
    private final List<Field> fields;

    ByFields(Class<?> type) {
        fields = Fields.of(type).stream()
                .filter(field -> !Modifier.isTransient(field.getModifiers()))
                .toList();
    }

    @Override
    public void write(Kryo kryo, Output output, Object object) {
        for (Field field : fields) {
            kryo.writeClassAndObject(output, Fields.read(field, object));
        }
    }

    @Override
    public Object read(Kryo kryo, Input input, Class<?> type) {
        Object object = kryo.newInstance(type);
        kryo.reference(object);
        for (Field field : fields) {
            try {
                field.set(object, kryo.readClassAndObject(input));
            } catch (IllegalAccessException e) {
                throw new KryoException(e);
            }
        }
        return object;
    }
}
