package dev.croupier.crd;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;

class ProgramJsonTest {
    private static final Map<Type, Object> SAMPLES =
            Map.of(String.class, "a \"text\"", Boolean.class, true, Integer.class, -7, Long.class, 1L << 40);

    @Test
    void carriesEveryFieldThatADriverNeedsAndNoOther() throws Exception {
        ObjectMapper mapper = new ObjectMapper();
        Map<String, Object> program = Map.of(
                "steps", List.of(filled(Step.class)),
                "program", filled(ProgramSettings.class),
                "parameters", Map.of("day", "monday"),
                "volumes", List.of(filled(JobVolume.class)));
        ShuffleJobSpec expected = mapper.convertValue(program, ShuffleJobSpec.class);
        ShuffleJobSpec whole =
                mapper.convertValue(mapper.<ObjectNode>valueToTree(program).put("image", "x"), ShuffleJobSpec.class);

        String json = ProgramJson.write(whole);

        assertThat(ProgramJson.read(json)).isEqualTo(expected);
        assertThat(mapper.readValue(json, ShuffleJobSpec.class)).isEqualTo(expected);
    }

    /** A value with no field left out, so that a field of a new type is noticed. */
    private static Object filled(Type type) throws ReflectiveOperationException {
        if (type instanceof ParameterizedType collection) {
            Type[] arguments = collection.getActualTypeArguments();
            return arguments.length == 1 ? List.of(filled(arguments[0])) : Map.of("key", filled(arguments[1]));
        }
        Class<?> declared = (Class<?>) type;
        if (!declared.isRecord()) {
            return declared.isEnum() ? declared.getEnumConstants()[1] : Objects.requireNonNull(SAMPLES.get(type));
        }
        RecordComponent[] components = declared.getRecordComponents();
        Object[] values = new Object[components.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = filled(components[i].getGenericType());
        }
        return declared.getConstructor(
                        Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new))
                .newInstance(values);
    }
}
