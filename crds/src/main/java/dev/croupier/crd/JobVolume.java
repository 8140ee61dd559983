package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** A volume that a job's paths can start with. */
@ValidationRule(
        value = "[has(self.claimName), has(self.configMap), has(self.secret)].exists_one(source, source)",
        message = "a volume needs exactly one of claimName, configMap and secret")
@ValidationRule(
        value = "!has(self.subPath) || !self.subPath.matches('^/|(^|/)[.][.](/|$)')",
        message = "a subPath lies within its volume: it has no leading / and no ..")
public record JobVolume(
        @JsonPropertyDescription("What paths call the volume: data, for data/words.txt.")
        @Required
        @Size(min = 1, max = Limits.MAX_NAME_LENGTH)
        @Pattern("^[A-Za-z0-9_][A-Za-z0-9_.-]*$")
        @Nullable
        String name,

        @JsonPropertyDescription("A PersistentVolumeClaim in the job's namespace.")
        @Size(min = 1, max = Limits.MAX_OBJECT_NAME_LENGTH)
        @Nullable
        String claimName,

        @JsonPropertyDescription("A ConfigMap in the job's namespace, with a file for each key.")
        @Size(min = 1, max = Limits.MAX_OBJECT_NAME_LENGTH)
        @Nullable
        String configMap,

        @JsonPropertyDescription("A Secret in the job's namespace, with a file for each key.")
        @Size(min = 1, max = Limits.MAX_OBJECT_NAME_LENGTH)
        @Nullable
        String secret,

        @JsonPropertyDescription("The folder within the source to use in place of its root.")
        @Size(min = 1, max = Limits.MAX_PATH_LENGTH)
        @Nullable
        String subPath,

        @JsonPropertyDescription("Whether a claim is mounted read-only. By default it is, unless a step writes"
                + " to it or the job is a program.")
        @Nullable
        Boolean readOnly) {}
