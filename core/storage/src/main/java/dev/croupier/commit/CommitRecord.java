package dev.croupier.commit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croupier.failure.JobFailure;
import dev.croupier.storage.Location;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * All that it takes to finish publishing. Its JSON is a stored format, which docs/internals/commit-protocol.md
 * describes. Paths are relative to the output.
 *
 * @param work the {@link Work#digest} of the job
 * @param transaction present if it counts only together with the records of other outputs
 * @param columns see {@link Parts}, for {@code options} too
 * @param abandoned the names of other jobs' staging folders to remove
 * @param shuffles the version of each shuffle that the output was made from, by id
 */
record CommitRecord(
        String job,
        int output,
        Optional<String> work,
        Optional<Transaction> transaction,
        long rows,
        Map<String, String> columns,
        Map<String, String> options,
        List<Addition> add,
        List<String> delete,
        List<String> abandoned,
        Map<String, String> shuffles) {
    private static final int VERSION = 2;
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Takes the {@link Location#pathTo} each output from this one. The first holds the outcome. */
    record Transaction(String id, List<String> outputs) {
        Transaction {
            if (!id.matches("\\w+") || outputs.isEmpty()) {
                throw new IllegalArgumentException("not a transaction: " + id);
            }
        }
    }

    record Addition(String staged, String path, long bytes) {}

    /** Tells one output of one job from all others that ever wrote to a folder. */
    static String writeId(String job, int output) {
        return Work.sha256(Stream.of(job + "/" + output)).substring(0, 16);
    }

    String writeId() {
        return writeId(job, output);
    }

    PublishedOutput published(Location location, String byJob) {
        return new PublishedOutput(
                location.toString(),
                rows,
                add.size(),
                add.stream().mapToLong(Addition::bytes).sum(),
                job.equals(byJob) ? Optional.empty() : Optional.of(job));
    }

    byte[] toJson() {
        ObjectNode root = JSON.createObjectNode()
                .put("version", VERSION)
                .put("job", job)
                .put("output", output)
                .put("rows", rows);
        work.ifPresent(digest -> root.put("work", digest));
        transaction.ifPresent(together -> together.outputs()
                .forEach(root.putObject("transaction").put("id", together.id()).putArray("outputs")::add));
        columns.forEach(root.putObject("columns")::put);
        options.forEach(root.putObject("options")::put);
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
        return (root + "\n").getBytes(StandardCharsets.UTF_8);
    }

    static CommitRecord parse(byte[] json, Location file) {
        try {
            JsonNode root = JSON.readTree(json);
            int version = root.required("version").asInt();
            if (version < 1 || version > VERSION) {
                throw JobFailure.invalidJob(file + " has format version " + root.get("version")
                        + ", and this release knows only 1 to " + VERSION + ". Upgrade Croupier, or write elsewhere");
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
            List<String> abandoned = texts(root.path("abandoned"));
            if (!abandoned.stream().allMatch(Staging::isLeased)) {
                throw new IllegalArgumentException("not staging folders: " + abandoned);
            }
            return new CommitRecord(
                    root.required("job").asText(),
                    root.required("output").asInt(),
                    Optional.ofNullable(root.get("work")).map(JsonNode::asText),
                    Optional.ofNullable(root.get("transaction"))
                            .map(node ->
                                    new Transaction(node.required("id").asText(), texts(node.required("outputs")))),
                    root.required("rows").asLong(),
                    textsByName(root.path("columns")),
                    textsByName(root.path("options")),
                    add,
                    delete,
                    abandoned,
                    textsByName(root.path("shuffles")));
        } catch (IOException | IllegalArgumentException e) {
            throw JobFailure.invalidJob(file + " is not a commit record. If the files in "
                    + file.parent().parent() + " are as you want them, remove " + file.parent());
        }
    }

    private static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }

    private static Map<String, String> textsByName(JsonNode object) {
        Map<String, String> texts = new LinkedHashMap<>();
        object.properties()
                .forEach(each -> texts.put(each.getKey(), each.getValue().asText()));
        return texts;
    }

    private static String path(JsonNode node, Location file) {
        String path = node.asText();
        if (file.scheme().isEmpty()
                && (path.isEmpty() || path.startsWith("/") || ("/" + path + "/").contains("/../"))) {
            throw new IllegalArgumentException("outside the output: " + path);
        }
        return path;
    }
}
