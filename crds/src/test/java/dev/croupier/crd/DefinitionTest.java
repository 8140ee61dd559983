package dev.croupier.crd;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crdv2.generator.CRDGenerator;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinitionVersion;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Generates the CRD from the types, and holds the chart's copy to it. */
class DefinitionTest {
    private static final Path IN_CHART = Path.of("../helm/croupier/crds/shufflejobs.yaml");
    private static final String UPDATE = "mvn -pl crds test -DupdateCrd";
    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    private static CustomResourceDefinition definition;

    @BeforeAll
    static void generate(@TempDir Path folder) throws IOException {
        new CRDGenerator()
                .customResourceClasses(ShuffleJob.class)
                .inOutputDir(folder.toFile())
                .generate();
        String generated = Files.readString(folder.resolve("shufflejobs.croupier.dev-v1.yml"));
        definition = YAML.unmarshal(generated, CustomResourceDefinition.class);

        // The generator sorts the columns by path, and has no annotation for a list that is keyed.
        List<String> columns = Arrays.stream(ShuffleJob.class.getAnnotationsByType(AdditionalPrinterColumn.class))
                .map(AdditionalPrinterColumn::name)
                .toList();
        version().getAdditionalPrinterColumns().sort(Comparator.comparing(column -> columns.indexOf(column.getName())));
        JSONSchemaProps conditions =
                schema().getProperties().get("status").getProperties().get("conditions");
        conditions.setXKubernetesListType("map");
        conditions.setXKubernetesListMapKeys(List.of("type"));
        // Until the operator has seen a job, kstatus would take it for one that is done.
        schema().getProperties()
                .get("status")
                .setDefault(JsonNodeFactory.instance.objectNode().put("observedGeneration", -1));
        boundNumbers("spec", schema().getProperties().get("spec"));
    }

    /** A number that overflows its Java field would leave the operator unable to list any job. */
    private static void boundNumbers(String name, JSONSchemaProps schema) {
        if (schema.getItems() != null) {
            boundNumbers(name, schema.getItems().getSchema());
        }
        schema.getProperties().forEach(DefinitionTest::boundNumbers);
        if ("integer".equals(schema.getType()) && schema.getMaximum() == null) {
            // An affinity's weight is the one int that has no bounds of its own.
            double maximum = name.equals("weight") ? 100 : 1e15;
            schema.setMaximum(maximum);
            schema.setMinimum(Objects.requireNonNullElse(schema.getMinimum(), -maximum));
        }
    }

    @Test
    void theChartHoldsTheCurrentDefinition() throws IOException {
        String current = "# Generated from the types in crds/ by: " + UPDATE + "\n" + YAML.asYaml(definition);
        if (Boolean.getBoolean("updateCrd")) {
            Files.writeString(IN_CHART, current);
        }
        assertThat(IN_CHART).as("stale: run " + UPDATE).content().isEqualToNormalizingNewlines(current);
    }

    @Test
    void everyFieldIsDescribed() {
        assertThat(undescribed("", schema())).isEmpty();
    }

    private static Stream<String> undescribed(String path, JSONSchemaProps schema) {
        if (schema.getItems() != null) {
            return undescribed(path, schema.getItems().getSchema());
        }
        boolean kubernetesOwn = path.matches("\\.spec\\.pod\\.(env|envFrom|tolerations|affinity|imagePullSecrets)");
        if (kubernetesOwn) {
            return Stream.empty();
        }
        return schema.getProperties().entrySet().stream().flatMap(field -> {
            String name = path + "." + field.getKey();
            return field.getValue().getDescription() == null ? Stream.of(name) : undescribed(name, field.getValue());
        });
    }

    private static CustomResourceDefinitionVersion version() {
        return definition.getSpec().getVersions().get(0);
    }

    private static JSONSchemaProps schema() {
        return version().getSchema().getOpenAPIV3Schema();
    }
}
