package dev.croupier.commit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croupier.crd.Json;
import dev.croupier.failure.JobFailure;
import dev.croupier.storage.Location;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * All that it takes to finish publishing. Its JSON is a stored format, which docs/writing.md describes. Paths are
 * relative to the output.
 *
 * @param abandoned the names of other jobs' staging folders to remove
 * @param shuffles the version of each shuffle that the output was made from, by id
 */
record CommitRecord(
        String job,
        int output,
        long rows,
        List<Addition> add,
        List<String> delete,
        List<String> abandoned,
        Map<String, String> shuffles) {
    private static final int VERSION = 1;

    record Addition(String staged, String path, long bytes) {}

    /** Tells one output of one job from all others that ever wrote to a folder. */
    static String mark(String job, int output) {
        try {
            byte[] text = (job + "/" + output).getBytes(StandardCharsets.UTF_8);
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text), 0, 8);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    String mark() {
        return mark(job, output);
    }

    PublishedOutput published(Location location) {
        return new PublishedOutput(
                location.toString(),
                rows,
                add.size(),
                add.stream().mapToLong(Addition::bytes).sum());
    }

    byte[] toJson() {
        ObjectNode root = Json.object()
                .put("version", VERSION)
                .put("job", job)
                .put("output", output)
                .put("rows", rows);
        ArrayNode additions = root.putArray("add");
        add.forEach(file -> additions
                .addObject()
                .put("staged", file.staged())
                .put("path", file.path())
                .put("bytes", file.bytes()));
        ArrayNode deletions = root.putArray("delete");
        delete.forEach(deletions::add);
        abandoned.forEach(root.putArray("abandoned")::add);
        shuffles.forEach(root.putObject("shuffles")::put);
        return (Json.print(root) + "\n").getBytes(StandardCharsets.UTF_8);
    }

    static CommitRecord parse(byte[] json, Location file) {
        try {
            JsonNode root = Json.parse(json);
            if (root.required("version").asInt() != VERSION) {
                throw JobFailure.invalidJob(file + " has format version " + root.get("version")
                        + ", and this release knows only " + VERSION + ". Upgrade Croupier, or write elsewhere");
            }
            List<Addition> add = new ArrayList<>();
            for (JsonNode addition : root.required("add")) {
                add.add(new Addition(
                        path(addition.required("staged"), file),
                        path(addition.required("path"), file),
                        addition.required("bytes").asLong()));
            }
            List<String> delete = new ArrayList<>();
            root.required("delete").forEach(path -> delete.add(path(path, file)));
            List<String> abandoned = new ArrayList<>();
            root.path("abandoned").forEach(name -> abandoned.add(name.asText()));
            if (!abandoned.stream().allMatch(Staging::isLeased)) {
                throw new IllegalArgumentException("not staging folders: " + abandoned);
            }
            Map<String, String> shuffles = new TreeMap<>();
            root.path("shuffles")
                    .properties()
                    .forEach(each -> shuffles.put(each.getKey(), each.getValue().asText()));
            return new CommitRecord(
                    root.required("job").asText(),
                    root.required("output").asInt(),
                    root.required("rows").asLong(),
                    add,
                    delete,
                    abandoned,
                    shuffles);
        } catch (IOException | IllegalArgumentException e) {
            throw JobFailure.invalidJob(file + " is not a commit record. If the files in "
                    + file.parent().parent() + " are as you want them, remove " + file.parent());
        }
    }

    private static String path(JsonNode node, Location file) {
        String path = node.asText();
        if (!file.isS3() && (path.isEmpty() || path.startsWith("/") || ("/" + path + "/").contains("/../"))) {
            throw new IllegalArgumentException("outside the output: " + path);
        }
        return path;
    }
}
