package dev.croupier.tables.iceberg;

import static java.util.Objects.requireNonNullElse;

import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.write.FileLayout;
import dev.croupier.tables.model.WriteLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Between {@code partitionBy}, a partition spec, and the keys by which tasks sort rows into files. */
final class IcebergPartitions {
    private static final Pattern TIME = Pattern.compile("(?is)\\s*(year|month|day|hour)s?\\s*\\(\\s*(.+?)\\s*\\)\\s*");
    private static final Pattern SIZED = Pattern.compile(
            "(?is)\\s*(bucket|truncate)\\s*\\(\\s*(?:(\\d{1,9})\\s*,\\s*(.+?)|(.+?)\\s*,\\s*(\\d{1,9}))\\s*\\)\\s*");

    /** Iceberg's own function, so that a bucket is the one that its readers look in. */
    private static final class Applied implements WriteLayout.Transform {
        private final Type source;
        private final Transform<?, ?> transform;
        private transient @Nullable Function<Object, ?> bound;

        Applied(Type source, Transform<?, ?> transform) {
            this.source = source;
            this.transform = transform;
        }

        @Override
        @SuppressWarnings("unchecked") // It is bound to the type whose values it gets.
        public String apply(String text) {
            if (bound == null) {
                bound = (Function<Object, ?>) transform.bind(source);
            }
            return IcebergValues.text(bound.apply(IcebergValues.parse(source, text)));
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Applied that && source.equals(that.source) && transform.equals(that.transform);
        }

        @Override
        public int hashCode() {
            return Objects.hash(source, transform);
        }
    }

    private IcebergPartitions() {}

    static PartitionSpec spec(Schema schema, List<String> partitionBy) {
        PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
        for (String item : partitionBy) {
            Matcher time = TIME.matcher(item);
            Matcher sized = SIZED.matcher(item);
            if (time.matches()) {
                String column = column(schema, time.group(2));
                switch (Sql.fold(time.group(1))) {
                    case "year" -> spec.year(column);
                    case "month" -> spec.month(column);
                    case "day" -> spec.day(column);
                    default -> spec.hour(column);
                }
            } else if (sized.matches()) {
                String column = column(schema, requireNonNullElse(sized.group(3), sized.group(4)));
                int size = Integer.parseInt(requireNonNullElse(sized.group(2), sized.group(5)));
                if (sized.group(1).equalsIgnoreCase("bucket")) {
                    spec.bucket(column, size);
                } else {
                    spec.truncate(column, size);
                }
            } else {
                spec.identity(column(schema, item));
            }
        }
        return spec.build();
    }

    /** One for each {@linkplain #live live} field. */
    static List<WriteLayout.Key> keys(PartitionSpec spec) {
        return live(spec).stream().map(field -> key(spec.schema(), field)).toList();
    }

    /** The fields that have values. One that was dropped from a table of version 1 stays, and is always NULL. */
    static List<PartitionField> live(PartitionSpec spec) {
        return spec.fields().stream()
                .filter(field -> !field.transform().isVoid())
                .toList();
    }

    private static WriteLayout.Key key(Schema schema, PartitionField field) {
        Map<Integer, Integer> parents = TypeUtil.indexParents(schema.asStruct());
        List<String> source = new ArrayList<>();
        for (Integer id = field.sourceId(); id != null; id = parents.get(id)) {
            source.add(0, schema.findField(id).name());
        }
        Type type = schema.findType(field.sourceId());
        String column = String.join(".", source);
        String transform = field.transform().toString();
        if (field.transform().isIdentity()) {
            return new WriteLayout.Key(column, source, IcebergValues.template(type), Optional.empty());
        } else if (!field.transform().canTransform(type)) {
            throw JobFailure.invalidJob(
                    "it is partitioned by the transform " + transform + ", which Croupier does not know");
        }
        return new WriteLayout.Key(
                (transform.endsWith("]") ? transform.replace('[', '(').replace("]", ", ") : transform + "(") + column
                        + ")",
                source,
                IcebergValues.template(type),
                Optional.of(new Applied(type, field.transform())));
    }

    private static String column(Schema schema, String name) {
        return FileLayout.column(
                schema.columns().stream().map(Types.NestedField::name).toList(), "partitionBy", name);
    }
}
