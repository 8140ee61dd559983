package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A read with a name, by which SQL and steps use it. */
@ValidationRule(
        value = "[has(self.path), has(self.paths), has(self.table)].exists_one(given, given)",
        message = "a table needs one of path, paths and table")
public record TableSpec(
        @JsonPropertyDescription("What SQL and steps call this table.")
        @Required
        @Size(min = 1, max = Limits.MAX_NAME_LENGTH)
        @Nullable
        String name,

        @JsonPropertyDescription(ReadStep.PATH) @Size(min = 1, max = Limits.MAX_PATH_LENGTH) @Nullable
        String path,

        @JsonPropertyDescription(ReadStep.PATHS) @Size(min = 1, max = Limits.MAX_LIST_ITEMS) @Nullable
        List<String> paths,

        @JsonPropertyDescription(ReadStep.TABLE) @Size(min = 1, max = Limits.MAX_PATH_LENGTH) @Nullable
        String table,

        @JsonPropertyDescription(ReadStep.AS_OF) @SchemaFrom(type = IntOrString.class) @Nullable
        Object asOf,

        @JsonPropertyDescription(ReadStep.FORMAT) @Nullable FileFormat format,

        @JsonPropertyDescription(ReadStep.COLUMNS) @Size(max = Limits.MAX_LIST_ITEMS) @Nullable
        List<String> columns,

        @JsonPropertyDescription(ReadStep.MIN_PARTITIONS) @Min(1) @Max(Limits.MAX_PARTITIONS) @Nullable
        Integer minPartitions,

        @JsonPropertyDescription(ReadStep.FILENAME_COLUMN) @Size(min = 1, max = Limits.MAX_NAME_LENGTH) @Nullable
        String filenameColumn,

        @JsonPropertyDescription(ReadStep.ALLOW_EMPTY) @Nullable
        Boolean allowEmpty,

        @JsonPropertyDescription(ReadStep.BAD_ROWS) @Nullable
        BadRows badRows,

        @JsonPropertyDescription(ReadStep.OPTIONS) @Nullable FileOptions options) {

    /** With all the defaults of a read. */
    public static TableSpec of(String name, String path, @Nullable FileFormat format) {
        return new TableSpec(name, path, null, null, null, format, null, null, null, null, null, null);
    }

    /** A table of a catalog, under its own name. */
    public static TableSpec inCatalog(String table) {
        return new TableSpec(table, null, null, table, null, null, null, null, null, null, null, null);
    }

    /** Under another name, and in another format if one is given. */
    public TableSpec as(String other, @Nullable FileFormat given) {
        return new TableSpec(
                other,
                path,
                paths,
                table,
                asOf,
                given == null ? format : given,
                columns,
                minPartitions,
                filenameColumn,
                allowEmpty,
                badRows,
                options);
    }

    public ReadStep toRead() {
        return new ReadStep(
                path, paths, table, asOf, format, columns, minPartitions, filenameColumn, allowEmpty, badRows, options);
    }
}
