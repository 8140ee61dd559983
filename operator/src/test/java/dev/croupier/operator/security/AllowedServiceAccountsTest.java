package dev.croupier.operator.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.crd.ShuffleJob;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AllowedServiceAccountsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            *                  | etl  | true
            *                  | null | true
            etl                | etl  | true
            web/etl,sales/etl  | etl  | true
            sales/*            | etl  | true
            default            | null | true
            default            | ""   | true
            etl                | null | false
            etl                | etl2 | false
            web/etl,web/*      | etl  | false
            ''                 | null | false
            ''                 | ""   | false
            """)
    void anAccountMustBeListedForItsNamespace(String entries, String account, boolean allowed) {
        assertThat(refusal(entries, account).isEmpty()).isEqualTo(allowed);
    }

    @Test
    void aRefusalNamesOnlyWhatThisNamespaceMayUse() {
        assertThat(refusal("default,sales/etl,web/secret-project", "admin"))
                .contains("pod.serviceAccountName: jobs in sales may not run as admin. Use default or etl, or ask an"
                        + " administrator to add sales/admin to the chart's allowedServiceAccounts");
    }

    private static Optional<String> refusal(String entries, String account) {
        String yaml = "metadata: {namespace: sales}\nspec: {pod: {serviceAccountName: " + account + "}}";
        return AllowedServiceAccounts.parse(entries)
                .refusal(new KubernetesSerialization().unmarshal(yaml, ShuffleJob.class));
    }
}
