package dev.croupier.operator.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.protocol.JobIdentity;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import org.junit.jupiter.api.Test;

class JobCredentialsTest {
    private static final JobIdentity JOB = JobCredentials.create("3f2a9c1e");

    private final Secret secret =
            new SecretBuilder().withData(JobCredentials.write(JOB)).build();

    @Test
    void aLaterOperatorReadsWhatThePodsHave() {
        assertThat(JobCredentials.read(JOB.uid(), secret)).isEqualTo(JOB);
        assertThat(secret.getData()).containsOnlyKeys(JobCredentials.SECRET_KEYS.values());
    }

    @Test
    void noSecretIsPrinted() {
        assertThat(JOB + " " + JOB.key()).isEqualTo("3f2a9c1e Optional[CN=3f2a9c1e]");
    }
}
