package dev.croupier.operator.security;

import dev.croupier.crd.PodSettings;
import dev.croupier.crd.ShuffleJob;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The service accounts that the administrator lets jobs run as.
 *
 * @param entries each {@code name} or {@code namespace/name}, where the name may be {@code *}
 */
public record AllowedServiceAccounts(List<String> entries) {
    private static final String ANY = "*";

    /** Reads entries with commas between them. An empty text allows none. */
    public static AllowedServiceAccounts parse(String text) {
        return new AllowedServiceAccounts(List.of(text.split(",")));
    }

    /** Why the job may not run, if so. A job that names no account runs as {@code default}, which is no exception. */
    public Optional<String> refusal(ShuffleJob job) {
        String namespace = job.getMetadata().getNamespace();
        String account = Optional.ofNullable(job.getSpec().pod())
                .map(PodSettings::serviceAccountName)
                .filter(name -> !name.isEmpty())
                .orElse("default");
        if (Stream.of(ANY, account, namespace + "/" + ANY, namespace + "/" + account)
                .anyMatch(entries::contains)) {
            return Optional.empty();
        }
        List<String> here = entries.stream()
                .map(entry -> entry.startsWith(namespace + "/") ? entry.substring(namespace.length() + 1) : entry)
                .filter(entry -> !entry.isEmpty() && !entry.contains("/"))
                .toList();
        return Optional.of("pod.serviceAccountName: jobs in " + namespace + " may not run as " + account + ". "
                + (here.isEmpty() ? "Ask" : "Use " + String.join(" or ", here) + ", or ask")
                + " an administrator to add " + namespace + "/" + account + " to the chart's allowedServiceAccounts");
    }
}
