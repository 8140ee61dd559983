package dev.croupier.storage.s3;

import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import dev.croupier.failure.StorageFull;
import dev.croupier.failure.StorageUnreachable;
import dev.croupier.storage.Location;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** The SDK's client, set up by the usual variables, with its faults put in the user's terms. */
final class S3Connection implements AutoCloseable {
    private static final int ATTEMPTS = 6;

    private final S3Client client;
    private final String endpoint;

    S3Connection() {
        Optional<String> custom = Stream.of(
                        System.getProperty("aws.endpointUrl"),
                        System.getenv("AWS_ENDPOINT_URL_S3"),
                        System.getenv("AWS_ENDPOINT_URL"))
                .filter(url -> url != null && !url.isBlank())
                .findFirst();
        endpoint = custom.orElse("Amazon S3");
        S3ClientBuilder builder = S3Client.builder()
                .httpClientBuilder(UrlConnectionHttpClient.builder().connectionTimeout(Duration.ofSeconds(5)))
                .region(region())
                .overrideConfiguration(settings -> settings.retryStrategy(
                        retries -> retries.maxAttempts(ATTEMPTS).retryOnException(S3Connection::isConflict)))
                // Several compatible stores refuse the SDK's newer checksums.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .addPlugin(LegacyMd5Plugin.create());
        client = custom.map(url -> builder.endpointOverride(parse(url)).forcePathStyle(true))
                .orElseGet(() -> builder.crossRegionAccessEnabled(true))
                .build();
    }

    /** Makes a request to {@code verb} (read or write) a location. */
    <T> T call(String verb, Location location, Function<S3Client, T> request) {
        String failure = "cannot " + verb + " " + location + ": ";
        try {
            return withOurClasses(() -> request.apply(client));
        } catch (S3Exception e) {
            throw refusal(failure, verb, location, e);
        } catch (SdkException e) {
            String message = String.valueOf(e.getMessage());
            throw new StorageUnreachable(
                    message.contains("Unable to load credentials")
                            ? failure + "there are no credentials. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
                                    + " (on a cluster through spec.pod.envFrom), or give the service account a role"
                            : failure + "no answer from " + endpoint + ". Check AWS_ENDPOINT_URL and the network. "
                                    + (e.getCause() == null ? message : e.getCause()),
                    e);
        }
    }

    /** The SDK finds its parts through the context class loader, which in a program shows only the user's jars. */
    static <T> T withOurClasses(Supplier<T> work) {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(S3Connection.class.getClassLoader());
        try {
            return work.get();
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    @Override
    public void close() {
        client.close();
    }

    /** Another write of the key was under way, and may have failed. */
    private static boolean isConflict(Throwable thrown) {
        return thrown instanceof S3Exception refusal && refusal.statusCode() == 409;
    }

    private RuntimeException refusal(String failure, String verb, Location location, S3Exception e) {
        String code = e.awsErrorDetails().errorCode();
        String answer = code == null
                ? "HTTP " + e.statusCode()
                : code + ": " + e.awsErrorDetails().errorMessage();
        if ("NoSuchBucket".equals(code)) {
            return new JobFailure(
                    verb.equals("read") ? FailureReason.INPUT_NOT_FOUND : FailureReason.INVALID_JOB,
                    failure + endpoint + " has no bucket " + location.root());
        }
        if (e.statusCode() == 401 || e.statusCode() == 403) {
            return JobFailure.invalidJob(failure + "access is denied (" + answer
                    + "). Check the job's AWS_* credentials, and what they are allowed");
        }
        if ("InvalidBucketName".equals(code) || "AuthorizationHeaderMalformed".equals(code) || e.statusCode() == 501) {
            return JobFailure.invalidJob(failure + endpoint + " answered " + answer);
        }
        if (e.statusCode() == 507 || String.valueOf(code).endsWith("QuotaExceeded")) {
            return new StorageFull(failure + endpoint + " answered " + answer, e);
        }
        // A copy that fails after its answer has begun says so inside a 200.
        if (e.statusCode() == 200 || e.statusCode() == 429 || e.statusCode() >= 500) {
            return new StorageUnreachable(failure + endpoint + " answered " + answer, e);
        }
        return new UncheckedIOException(failure + endpoint + " answered " + answer, new IOException(e));
    }

    /** Unlike the SDK's own chain, it reads the CLI's variable too, and does not wait for a metadata service. */
    private static Region region() {
        return new AwsRegionProviderChain(
                        new SystemSettingsRegionProvider(),
                        () -> Region.of(System.getenv("AWS_DEFAULT_REGION")),
                        new AwsProfileRegionProvider(),
                        () -> Region.US_EAST_1)
                .getRegion();
    }

    private static URI parse(String url) {
        if (!url.strip().matches("https?://[\\w.:/\\[\\]-]+")) {
            throw JobFailure.invalidJob("AWS_ENDPOINT_URL is '" + url + "', not a URL such as http://minio:9000");
        }
        return URI.create(url.strip());
    }
}
