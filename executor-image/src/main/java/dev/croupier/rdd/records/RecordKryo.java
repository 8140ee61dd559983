package dev.croupier.rdd.records;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.Registration;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.SerializerFactory.FieldSerializerFactory;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.serializers.ClosureSerializer;
import com.esotericsoftware.kryo.serializers.CollectionSerializer;
import com.esotericsoftware.kryo.serializers.FieldSerializer;
import com.esotericsoftware.kryo.serializers.MapSerializer;
import com.esotericsoftware.kryo.util.DefaultClassResolver;
import com.esotericsoftware.kryo.util.DefaultInstantiatorStrategy;
import com.esotericsoftware.kryo.util.MapReferenceResolver;
import dev.croupier.api.internal.Fields;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;
import org.objenesis.strategy.StdInstantiatorStrategy;

/**
 * Kryo as it must be set up to take whatever a user's function returns, with no JDK package opened. Its own serializers
 * are used only for classes that they give back whole: the one for collections, say, drops a subclass's fields.
 */
final class RecordKryo extends Kryo {
    private static final Set<String> JAVA_HOOKS =
            Set.of("writeObject", "readObject", "writeReplace", "readResolve", "writeExternal");

    private final FieldSerializerFactory byFields = new FieldSerializerFactory();

    private RecordKryo(ClassNames classes) {
        super(new HashedNames(classes), new Cycles());
    }

    static Kryo create(ClassNames classes) {
        RecordKryo kryo = new RecordKryo(classes);
        // An anonymous class keeps what it captured in synthetic fields.
        kryo.byFields.getConfig().setIgnoreSyntheticFields(false);
        kryo.setClassLoader(classes.loader());
        kryo.setRegistrationRequired(false);
        kryo.setOptimizedGenerics(false);
        kryo.setInstantiatorStrategy(new DefaultInstantiatorStrategy(new StdInstantiatorStrategy()));
        kryo.register(ClosureSerializer.Closure.class, new JavaSerialized());
        return kryo;
    }

    @Override
    @SuppressWarnings("rawtypes") // As Kryo declares it.
    public Serializer getDefaultSerializer(Class raw) {
        Class<?> type = raw;
        if (DriverOnly.class.isAssignableFrom(type)) {
            throw new KryoException("a record cannot hold a dataset, a context, a broadcast or an accumulator");
        }
        if (type.isArray()
                || Enum.class.isAssignableFrom(type)
                || EnumSet.class.isAssignableFrom(type)
                || JdkValues.STOCK_COLLECTIONS.contains(type)) {
            return super.getDefaultSerializer(type);
        }
        if (Copied.isFor(type)) {
            return new Copied();
        }
        if (Fields.isOfTheJdk(type)) {
            return JdkValues.STOCK_VALUES.contains(type)
                    ? super.getDefaultSerializer(type)
                    : JdkValues.serializer(type);
        }
        if (needsJavaSerialization(type)) {
            return new JavaSerialized();
        }
        return type.isRecord() ? new Components(type) : byFields.newSerializer(this, type);
    }

    /** Reached only for a class of the JDK that Kryo does not know. */
    @Override
    @SuppressWarnings("rawtypes")
    protected Serializer newDefaultSerializer(Class type) {
        return new JavaSerialized();
    }

    /** Whether it has state in a class of the JDK, or says itself how it is to be serialized. */
    private static boolean needsJavaSerialization(Class<?> type) {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            boolean hasHooks = Serializable.class.isAssignableFrom(type)
                    && Arrays.stream(owner.getDeclaredMethods())
                            .map(Method::getName)
                            .anyMatch(JAVA_HOOKS::contains);
            boolean hasClosedFields = Fields.isOfTheJdk(owner)
                    && Arrays.stream(owner.getDeclaredFields())
                            .anyMatch(field -> !Modifier.isStatic(field.getModifiers()));
            if (hasHooks || hasClosedFields) {
                return true;
            }
        }
        return false;
    }

    private static final class HashedNames extends DefaultClassResolver {
        private final ClassNames classes;

        HashedNames(ClassNames classes) {
            this.classes = classes;
        }

        @Override
        @SuppressWarnings("rawtypes")
        protected void writeName(Output output, Class type, Registration registration) {
            output.writeVarInt(NAME + 2, true);
            output.writeInt(classes.idOf(registration.getType()));
        }

        @Override
        protected Registration readName(Input input) {
            return kryo.getRegistration(classes.classOf(input.readInt()));
        }
    }

    /** Tracks only objects that can be changed and are made before their parts, as those of a cycle must be. */
    private static final class Cycles extends MapReferenceResolver {
        @Override
        @SuppressWarnings("rawtypes")
        public boolean useReferences(Class raw) {
            Class<?> type = raw;
            Serializer<?> serializer = kryo.getRegistration(type).getSerializer();
            return type.isArray()
                    || serializer instanceof FieldSerializer
                    || serializer instanceof CollectionSerializer
                    || serializer instanceof MapSerializer;
        }
    }
}
