package dev.croupier.rdd.records;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.Registration;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.serializers.ClosureSerializer;
import com.esotericsoftware.kryo.serializers.CollectionSerializer;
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
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.objenesis.strategy.StdInstantiatorStrategy;

/**
 * Kryo as it must be set up to take whatever a user's function returns, with no JDK package opened. Its own serializers
 * are used only for classes that they give back whole: the one for collections, say, drops a subclass's fields.
 */
final class RecordKryo extends Kryo {
    private static final Set<String> JAVA_HOOKS =
            Set.of("writeObject", "readObject", "writeReplace", "readResolve", "writeExternal");

    private RecordKryo(ClassNames classes) {
        super(new HashedNames(classes), new Cycles());
    }

    static Kryo create(ClassNames classes) {
        RecordKryo kryo = new RecordKryo(classes);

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
        return type.isRecord() ? new Components(type) : new ByFields(type);
    }

    /** Reached only for a class of the JDK that Kryo does not know. */
    @Override
    @SuppressWarnings("rawtypes")
    protected Serializer newDefaultSerializer(Class type) {
        return new JavaSerialized();
    }

    /** Whether its own fields are not all of it: it has state in a class of the JDK, or state that its hooks restore. */
    private static boolean needsJavaSerialization(Class<?> type) {
        List<Class<?>> owners = Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
                .toList();
        boolean hasClosedState = owners.stream()
                .filter(Fields::isOfTheJdk)
                .anyMatch(owner -> declares(owner, JAVA_HOOKS)
                        || Arrays.stream(owner.getDeclaredFields())
                                .anyMatch(
                                        field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0));
        boolean hasTransients = Fields.of(type).stream().anyMatch(field -> Modifier.isTransient(field.getModifiers()));
        Set<String> hooks = hasTransients ? JAVA_HOOKS : Set.of("readResolve");
        return hasClosedState
                || (Serializable.class.isAssignableFrom(type)
                        && owners.stream().anyMatch(owner -> declares(owner, hooks)));
    }

    private static boolean declares(Class<?> type, Set<String> methods) {
        return Arrays.stream(type.getDeclaredMethods()).map(Method::getName).anyMatch(methods::contains);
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
                    || serializer instanceof ByFields
                    || serializer instanceof CollectionSerializer
                    || serializer instanceof MapSerializer;
        }
    }
}
