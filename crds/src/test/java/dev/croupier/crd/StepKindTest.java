package dev.croupier.crd;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StepKindTest {
    @Test
    void theFieldsOfAStepAndItsRuleNameJustTheVerbs() {
        List<String> verbs =
                Stream.of(StepKind.values()).map(StepKind::toString).toList();
        ValidationRule rule = Step.class.getAnnotation(ValidationRule.class);

        assertThat(Stream.of(Step.class.getRecordComponents())
                        .map(field -> field.getName().replace("assertion", "assert"))
                        .filter(name -> !Set.of("name", "from").contains(name)))
                .isEqualTo(verbs);
        assertThat(rule.value()).startsWith("[has(self." + String.join("), has(self.", verbs) + ")]");
        assertThat(rule.message()).contains(verbs);
    }
}
