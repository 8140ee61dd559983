package dev.croupier.crd;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class DriverSpecTest {
    @Test
    void carriesWhatADriverNeedsAndNoPodSettings() throws IOException {
        ShuffleJobSpec spec = new YAMLMapper().readValue("""
        steps: [{read: {path: data/a, format: csv, options: {header: false}}}, {write: {path: data/b, mode: overwritePartitions}}]
        parameters: {day: monday}
        volumes: [{name: data, claimName: data}]
        pod: {env: [{name: PASSWORD, value: secret}]}
        """, ShuffleJobSpec.class);

        String json = DriverSpec.of(spec).toJson();

        assertThat(json).contains("\"overwritePartitions\"").doesNotContain("secret", "null");
        assertThat(DriverSpec.fromJson(json)).isEqualTo(DriverSpec.of(spec));
    }
}
