package dev.croupier.rdd.records;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.Registration;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.SerializerFactory.FieldSerializerFactory;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.serializers.ClosureSerializer;
import com.esotericsoftware.kryo.util.DefaultClassResolver;
import com.esotericsoftware.kryo.util.DefaultInstantiatorStrategy;
import com.esotericsoftware.kryo.util.MapReferenceResolver;
import dev.croupier.api.internal.Fields;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Date;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.objenesis.strategy.StdInstantiatorStrategy;

/**
 * Kryo as it must be set up to take whatever a user's function returns, with no JDK package opened. Its own serializers
 * are used only for classes that they give back whole: the one for collections, say, drops a subclass's fields.
 */
final class RecordKryo extends Kryo {
    private static final Set<Class<?>> STOCK_COLLECTIONS = Set.of(
            ArrayList.class,
            LinkedList.class,
            ArrayDeque.class,
            PriorityQueue.class,
            HashSet.class,
            LinkedHashSet.class,
            TreeSet.class,
            HashMap.class,
            LinkedHashMap.class,
            TreeMap.class,
            ConcurrentHashMap.class);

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
                || STOCK_COLLECTIONS.contains(type)) {
            return super.getDefaultSerializer(type);
        }
        if (Copied.isFor(type)) {
            return new Copied();
        }
        if (Fields.isOfTheJdk(type)) {
            boolean lossy = Collection.class.isAssignableFrom(type)
                    || Map.class.isAssignableFrom(type)
                    || Date.class.isAssignableFrom(type);
            return lossy ? new JavaSerialized() : super.getDefaultSerializer(type);
        }
        if (needsJavaSerialization(type)) {
            return new JavaSerialized();
        }
        return type.isRecord() ? super.getDefaultSerializer(type) : byFields.newSerializer(this, type);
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
                            .anyMatch(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0);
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

    /** Tracks only objects that can be part of a cycle, so that equal values mostly give equal bytes. */
    private static final class Cycles extends MapReferenceResolver {
        @Override
        @SuppressWarnings("rawtypes")
        public boolean useReferences(Class raw) {
            Class<?> type = raw;
            if (type.isArray()) {
                return !type.getComponentType().isPrimitive();
            }
            return Fields.isOfTheJdk(type)
                    ? STOCK_COLLECTIONS.contains(type)
                    : !type.isRecord() && !Enum.class.isAssignableFrom(type);
        }
    }
}
