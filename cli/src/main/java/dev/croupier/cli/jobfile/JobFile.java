package dev.croupier.cli.jobfile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.croupier.crd.JobVolume;
import dev.croupier.crd.Limits;
import dev.croupier.crd.ShuffleJobSpec;
import dev.croupier.failure.JobFailure;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/**
 * A file with one ShuffleJob, and perhaps other Kubernetes objects beside it.
 *
 * @param configMaps the files of each ConfigMap in it, by its name and then theirs
 */
public record JobFile(String name, ShuffleJobSpec spec, Map<String, Map<String, byte[]>> configMaps) {
    public static final String API_VERSION = "croupier.dev/v1alpha1";
    public static final String KIND = "ShuffleJob";
    private static final Pattern CONFIG_MAP_KEY = Pattern.compile("(?![.]$|[.][.])[-._a-zA-Z0-9]+");

    /** Reads and checks a file. A wrong one fails as {@code InvalidJob}, with the line and the cause. */
    public static JobFile read(Path file) {
        Place top = new Place(file.toString(), "", "");
        List<Node> jobs = new ArrayList<>();
        List<String> kinds = new ArrayList<>();
        Map<String, Map<String, byte[]>> configMaps = new HashMap<>();
        for (Node document : documents(file)) {
            String kind = Binder.peek(document, "kind")
                    .orElseThrow(() -> top.wrong(
                            document,
                            "the field kind is missing. A job starts with \"apiVersion: " + API_VERSION
                                    + "\" and \"kind: " + KIND + "\"."));
            kinds.add(kind);
            if (kind.equals(KIND)) {
                jobs.add(document);
            } else if (kind.equals("ConfigMap")) {
                Manifest.ConfigMap configMap = Binder.record(document, Manifest.ConfigMap.class, top);
                configMaps.put(requireNonNullElse(configMap.metadata().name(), ""), files(configMap, document, top));
            }
        }
        if (jobs.isEmpty()) {
            throw JobFailure.invalidJob(file
                    + (kinds.isEmpty()
                            ? " is empty."
                            : " has no kind: " + KIND + ", only " + String.join(", ", kinds)));
        }
        if (jobs.size() > 1) {
            throw top.wrong(jobs.get(1), "a second " + KIND + " starts here. Give each job a file of its own.");
        }
        return job(jobs.get(0), top, configMaps);
    }

    /** Every object of a file that {@link #read} accepts, with all its fields, as kubectl would send it. */
    public static List<Map<String, Object>> objects(Path file) {
        Place top = new Place(file.toString(), "", "");
        return documents(file).stream()
                .map(document -> Trees.map((MappingNode) document, top))
                .toList();
    }

    /**
     * Refuses a parameter or a volume from the command line that the job neither declares nor mentions, since a
     * misspelt one would leave the default in force.
     */
    public void checkKnown(String what, String given, Collection<String> declared) {
        Pattern mention =
                Pattern.compile("([$]\\{?|'|path=|(paths|jars|args)=\\[|, )" + Pattern.quote(given) + "(?!\\w)");
        if (!declared.contains(given)
                && !mention.matcher(spec.stepsOrEmpty() + " " + spec.tables() + " " + spec.program())
                        .find()) {
            throw JobFailure.invalidJob("the job has no " + what + " " + given + ". " + Names.hint(given, declared));
        }
    }

    private static JobFile job(Node document, Place top, Map<String, Map<String, byte[]>> configMaps) {
        Manifest.Job job = Binder.record(document, Manifest.Job.class, top);
        if (!job.apiVersion().equals(API_VERSION)) {
            throw top.wrong(document, "apiVersion is " + job.apiVersion() + ", but must be " + API_VERSION + ".");
        }
        String name = requireNonNullElse(
                job.metadata().name(), requireNonNullElse(job.metadata().generateName(), ""));
        if (name.isEmpty() || name.length() > Limits.MAX_JOB_NAME_LENGTH) {
            throw top.wrong(
                    document, "metadata.name must have from 1 to " + Limits.MAX_JOB_NAME_LENGTH + " characters.");
        }
        if ((job.spec().steps() != null) == (job.spec().program() != null)) {
            throw top.wrong(document, "a job needs exactly one of spec.steps and spec.program.");
        }
        if (job.spec().tables() != null && job.spec().steps() == null) {
            throw top.wrong(document, "spec.tables is for a job with spec.steps.");
        }
        List<JobVolume> volumes = job.spec().volumesOrEmpty();
        if (volumes.stream().map(JobVolume::name).distinct().count() < volumes.size()) {
            throw top.wrong(document, "two of spec.volumes have the same name.");
        }
        return new JobFile(name, job.spec(), configMaps);
    }

    private static Map<String, byte[]> files(Manifest.ConfigMap configMap, Node document, Place top) {
        Map<String, byte[]> files = new HashMap<>();
        requireNonNullElse(configMap.data(), Map.<String, String>of())
                .forEach((key, text) -> files.put(key, text.getBytes(UTF_8)));
        try {
            requireNonNullElse(configMap.binaryData(), Map.<String, String>of())
                    .forEach((key, text) -> files.put(key, Base64.getDecoder().decode(text.replaceAll("\\s", ""))));
        } catch (IllegalArgumentException e) {
            throw top.wrong(document, "the ConfigMap's binaryData is not Base64: " + e.getMessage());
        }
        for (String key : files.keySet()) {
            if (!CONFIG_MAP_KEY.matcher(key).matches()) {
                throw top.wrong(document, "the ConfigMap's key " + key + " is not a plain file name.");
            }
        }
        return files;
    }

    private static List<Node> documents(Path file) {
        List<Node> documents = new ArrayList<>();
        // The core schema is the one that follows merge keys.
        LoadSettings settings =
                LoadSettings.builder().setSchema(new CoreSchema()).build();
        try {
            byte[] text = Files.readAllBytes(file);
            YamlDepth.check(file, new Parse(settings).parseInputStream(new ByteArrayInputStream(text)));
            new Compose(settings)
                    .composeAllFromInputStream(new ByteArrayInputStream(text))
                    .forEach(documents::add);
        } catch (NoSuchFileException e) {
            throw JobFailure.invalidJob("there is no file " + file);
        } catch (IOException e) {
            throw JobFailure.invalidJob("cannot read " + file + ": " + e);
        } catch (MarkedYamlEngineException e) {
            throw JobFailure.invalidJob(file + syntaxError(e));
        } catch (YamlEngineException e) {
            boolean undecodable = e.getCause() instanceof CharacterCodingException;
            throw JobFailure.invalidJob(file + (undecodable ? " is not saved as UTF-8." : ": " + e.getMessage()));
        }
        documents.removeIf(Scalars::isNull);
        return documents;
    }

    private static String syntaxError(MarkedYamlEngineException e) {
        Mark mark = e.getProblemMark().or(e::getContextMark).orElseThrow();
        return ", line " + (mark.getLine() + 1) + ": this is not valid YAML: " + e.getProblem() + "\n"
                + mark.createSnippet()
                + "\nUse plain spaces, not tabs or no-break spaces, and put quotes around text that starts with *, a quote or another sign,"
                + " that holds \": \", or that holds a brace or a bracket inside { } or [ ].";
    }
}
