package dev.croupier.e2e;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/** A fresh bucket on the S3 server that the {@code E2E_S3_*} variables describe. Closing it deletes it. */
final class Bucket implements AutoCloseable {
    private final String name = "e2e-" + UUID.randomUUID();
    private final S3Client s3 = S3Client.builder()
            .endpointOverride(URI.create(variable("ENDPOINT")))
            .forcePathStyle(true)
            .region(Region.US_EAST_1)
            .credentialsProvider(StaticCredentialsProvider.create(
                    AwsBasicCredentials.create(variable("ACCESS_KEY"), variable("SECRET_KEY"))))
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .build();

    Bucket() {
        s3.createBucket(request -> request.bucket(name));
    }

    /** The part of a job's spec that lets its pods reach the bucket, as {@code s3://${bucket}}. */
    String settings() {
        return """
                parameters: {bucket: %s}
                pod:
                  env:
                    - {name: AWS_ENDPOINT_URL, value: '%s'}
                    - {name: AWS_REGION, value: us-east-1}
                    - {name: AWS_ACCESS_KEY_ID, value: '%s'}
                    - {name: AWS_SECRET_ACCESS_KEY, value: '%s'}
                    - {name: AWS_EC2_METADATA_DISABLED, value: 'true'}
                """.formatted(name, variable("ENDPOINT_IN_PODS"), variable("ACCESS_KEY"), variable("SECRET_KEY"));
    }

    void put(String key, RequestBody body) {
        s3.putObject(request -> request.bucket(name).key(key), body);
    }

    void download(String key, Path file) {
        s3.getObject(request -> request.bucket(name).key(key), file);
    }

    /** In the order of their names. */
    List<String> keys(String prefix) {
        return s3.listObjectsV2Paginator(request -> request.bucket(name).prefix(prefix)).contents().stream()
                .map(S3Object::key)
                .toList();
    }

    @Override
    public void close() {
        try (s3) {
            keys("").parallelStream()
                    .forEach(key ->
                            s3.deleteObject(request -> request.bucket(name).key(key)));
            s3.deleteBucket(request -> request.bucket(name));
        }
    }

    private static String variable(String suffix) {
        return Objects.requireNonNull(System.getenv("E2E_S3_" + suffix), "E2E_S3_" + suffix + " is not set");
    }
}
