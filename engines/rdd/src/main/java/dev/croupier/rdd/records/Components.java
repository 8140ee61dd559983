package dev.croupier.rdd.records;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.croupier.api.internal.Fields;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** A record, by its fields. Kryo's own serializer calls the accessors, which may be overridden to give something else. */
final class Components extends Serializer<Object> {
    private final List<Field> fields;
    private final Constructor<?> constructor;

    Components(Class<?> type) {
        List<String> order = Arrays.stream(type.getRecordComponents())
                .map(RecordComponent::getName)
                .toList();
        fields = Fields.of(type).stream()
                .sorted(Comparator.comparing(field -> order.indexOf(field.getName())))
                .toList();
        constructor = Fields.canonicalConstructor(type);
    }

    @Override
    public void write(Kryo kryo, Output output, Object record) {
        fields.forEach(field -> kryo.writeClassAndObject(output, Fields.read(field, record)));
    }

    @Override
    public Object read(Kryo kryo, Input input, Class<?> type) {
        Object[] values = new Object[fields.size()];
        Arrays.setAll(values, i -> kryo.readClassAndObject(input));
        try {
            return constructor.newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw new KryoException("cannot make a " + type.getName() + " from the components of another", e);
        }
    }
}
