package dev.croupier.files.parquet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Sql;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;

/**
 * Why a column of a valid file cannot be read as its writer meant it. It fails only a job that needs the column.
 *
 * @param column the column's index in its file
 * @param complaint what follows the column's name in a message
 */
public record Objection(int column, String complaint, Waiver waiver) {
    /** What a job must declare of the column to have it read all the same. */
    public enum Waiver {
        NOTHING_HELPS,
        FLOATING_TYPE,
        ANY_TYPE
    }

    private static final int WIDEST_DECIMAL = 38;
    private static final String LEAVE_OUT = ", or leave the column out";

    /** In Parquet x is the longitude whatever the system says, so these all mean what no system does. */
    private static final Set<String> LONGITUDE_LATITUDE = Set.of("", "OGC:CRS84", "EPSG:4326", "srid:4326");

    /** Those of a file, given the schema that DuckDB reads it in. */
    public static List<Objection> to(Footer footer, Schema schema) {
        JsonNode geo = geoParquet(footer);
        Map<String, String> units = Durations.units(footer);
        List<Objection> objections = new ArrayList<>();
        for (int index = 0; index < schema.columns().size(); index++) {
            SchemaField field = footer.columns().get(index);
            Column column = schema.columns().get(index);
            int at = index;
            field.leaves()
                    .flatMap(leaf -> footer.chunks(leaf).stream())
                    .flatMap(chunk -> storage(chunk).stream())
                    .findFirst()
                    .ifPresent(complaint -> objections.add(new Objection(at, complaint, Waiver.NOTHING_HELPS)));
            wideDecimal(field)
                    .ifPresent(complaint -> objections.add(new Objection(at, complaint, Waiver.FLOATING_TYPE)));
            renamed(field, column)
                    .or(() -> geometry(field, column, geo.path(field.name())))
                    .or(() -> Optional.ofNullable(units.get(field.name())).flatMap(unit -> duration(column, unit)))
                    .ifPresent(complaint -> objections.add(new Objection(at, complaint, Waiver.ANY_TYPE)));
        }
        return List.copyOf(objections);
    }

    public boolean isWaivedBy(String declaredType) {
        return waiver == Waiver.ANY_TYPE
                || (waiver == Waiver.FLOATING_TYPE && declaredType.matches("(?s).*\\b(DOUBLE|FLOAT)\\b.*"));
    }

    private static Optional<String> storage(ColumnChunk chunk) {
        if (chunk.isSetCrypto_metadata()) {
            return Optional.of("is encrypted, and Croupier takes no keys. Read a decrypted copy" + LEAVE_OUT);
        }
        if (chunk.isSetFile_path()) {
            return Optional.of("is kept in another file, " + chunk.getFile_path() + ". Read that one");
        }
        return Optional.ofNullable(chunk.getMeta_data()).flatMap(Objection::encoding);
    }

    private static Optional<String> encoding(ColumnMetaData chunk) {
        if (chunk.getCodec() == CompressionCodec.LZ4 || chunk.getCodec() == CompressionCodec.LZO) {
            return Optional.of("is compressed with the older " + chunk.getCodec()
                    + " codec, which Croupier does not read. Write it again with snappy, zstd, gzip or lz4_raw");
        }
        if (chunk.getType() == Type.FIXED_LEN_BYTE_ARRAY && chunk.getEncodings().contains(Encoding.BYTE_STREAM_SPLIT)) {
            return Optional.of("has the BYTE_STREAM_SPLIT encoding, which Croupier reads only for floats and integers"
                    + " of 32 or 64 bits. Write it again with another" + LEAVE_OUT);
        }
        return Optional.empty();
    }

    private static Optional<String> wideDecimal(SchemaField field) {
        return field.leaves()
                .map(SchemaField::element)
                .filter(leaf ->
                        leaf.getConverted_type() == ConvertedType.DECIMAL && leaf.getPrecision() > WIDEST_DECIMAL)
                .findFirst()
                .map(leaf -> "holds DECIMAL(" + leaf.getPrecision() + "," + leaf.getScale() + "), and no type here has"
                        + " over " + WIDEST_DECIMAL + " digits. Declare it with DOUBLE in columns to have it rounded,"
                        + " write it again as text" + LEAVE_OUT);
    }

    /** A program that writes a file again may keep the notes of a column whose type it has changed. */
    private static Optional<String> duration(Column column, String unit) {
        return column.type().contains("BIGINT") || column.type().contains("INTEGER")
                ? Optional.of("holds a duration, which would become a bare number of " + unit + ". To take that number,"
                        + " declare " + column.identifier() + " " + column.type() + " in columns" + LEAVE_OUT)
                : Optional.empty();
    }

    /** DuckDB numbers the second of two names that differ only in case. */
    private static Optional<String> renamed(SchemaField field, Column column) {
        boolean clash = !field.name().isEmpty() && !field.name().equals(column.name());
        Optional<String> name = clash
                ? Optional.of(field.name())
                : field.all()
                        .filter(group -> group.kind() == SchemaField.Kind.STRUCT)
                        .flatMap(struct -> secondOfAName(struct).stream())
                        .findFirst();
        return name.map(second -> "comes from a second '" + second + "', since names here have no case. To take it"
                + " with the new name, declare " + column.identifier() + " " + column.type() + " in columns");
    }

    private static Optional<String> secondOfAName(SchemaField struct) {
        Set<String> seen = new HashSet<>();
        return struct.children().stream()
                .map(SchemaField::name)
                .filter(name -> !seen.add(Sql.fold(name)))
                .findFirst();
    }

    /** GEOMETRY has straight edges, and keeps a coordinate system only if it is defined in full. */
    private static Optional<String> geometry(SchemaField field, Column column, JsonNode geo) {
        boolean isGeoParquet = geo.path("encoding").asText().equals("WKB");
        List<String> systems = field.leaves()
                .filter(leaf -> leaf.logicalType().isSetGEOMETRY())
                .flatMap(leaf ->
                        Optional.ofNullable(leaf.logicalType().getGEOMETRY().getCrs()).stream())
                .filter(system -> !LONGITUDE_LATITUDE.contains(system))
                .toList();
        String lost;
        if (field.leaves().anyMatch(leaf -> leaf.logicalType().isSetGEOGRAPHY())
                || (isGeoParquet && !geo.path("edges").asText("planar").equals("planar"))) {
            lost = "is a geography, whose curved edges would become straight";
        } else if (systems.size() >= column.type().split("GEOMETRY\\('", -1).length) {
            lost = "is in the coordinate system " + String.join(" and ", systems)
                    + ", which would become longitude and latitude";
        } else if (isGeoParquet && geo.path("crs").isNull()) {
            lost = "is in an unknown coordinate system, which would become longitude and latitude";
        } else if (isGeoParquet && geo.has("epoch")) {
            lost = "has coordinates of the epoch " + geo.path("epoch") + ", which would be lost";
        } else {
            return Optional.empty();
        }
        return Optional.of(lost + ". Declare it in columns as BLOB for its bytes, or as GEOMETRY('...') with a"
                + " system in PROJJSON" + LEAVE_OUT);
    }

    /** GeoParquet's description of each column. DuckDB too reads plain bytes if it is not JSON. */
    private static JsonNode geoParquet(Footer footer) {
        Optional<String> note = footer.note("geo");
        try {
            return note.isPresent()
                    ? new ObjectMapper().readTree(note.get()).path("columns")
                    : MissingNode.getInstance();
        } catch (IOException e) {
            return MissingNode.getInstance();
        }
    }
}
