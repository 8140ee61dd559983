package dev.croupier.files.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.croupier.duckdb.Sql;
import dev.croupier.files.json.JsonLine.Misfit;
import dev.croupier.files.rows.LineRows;
import dev.croupier.files.rows.Outgrown;
import dev.croupier.files.rows.Spool;
import dev.croupier.files.values.Example;
import dev.croupier.files.values.Field;
import dev.croupier.files.values.Scalar;
import dev.croupier.files.values.ValueType;
import dev.croupier.lines.ByteSearch;
import dev.croupier.lines.LineReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The objects of a JSON Lines file, as fields of text. A nested value stays JSON, but with a string at every leaf:
 * DuckDB would read a number as a DOUBLE, and lose digits.
 */
final class JsonRows extends LineRows {
    private static final int UNWANTED = KnownLines.UNWANTED;

    private final JsonFormat format;
    private final List<Field> wanted;
    private final Map<String, Integer> positions = new HashMap<>();
    private final IdentityHashMap<ValueType, Map<String, Field>> members = new IdentityHashMap<>();
    private final @Nullable String[] values;
    private final boolean[] present;
    private final Set<String> twins;
    private final Set<String> declared;
    /** Whether the current value's column is declared, so that members which its type lacks are not wanted. */
    private boolean inDeclared;

    /** Null if a wanted value may need more than its bytes: it is nested or JSON. */
    private final @Nullable KnownLines known;

    private final byte[][] nullValues;

    /** The position of each member of the line that was parsed last. */
    private final List<Integer> memberPositions = new ArrayList<>();

    private boolean isKnown;
    private long blankLines;
    private @Nullable String problem;

    JsonRows(LineReader lines, JsonFormat format, List<Field> wanted) {
        super(lines);
        this.format = format;
        this.wanted = wanted;
        format.keys().forEach(key -> positions.put(Sql.fold(key), UNWANTED));
        for (int i = 0; i < wanted.size(); i++) {
            positions.put(Sql.fold(wanted.get(i).name()), i);
        }
        twins = Set.copyOf(format.twins());
        declared = Set.copyOf(format.declared());
        values = new String[wanted.size()];
        present = new boolean[wanted.size()];
        boolean scalars = wanted.stream()
                .map(Field::type)
                .allMatch(type -> type instanceof Scalar && !type.sql().equals("JSON"));
        known = scalars ? new KnownLines(wanted.size()) : null;
        nullValues =
                format.nullValues().stream().map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new);
    }

    @Override
    public boolean next() throws IOException {
        while (lines.next()) {
            if (!JsonLine.isBlank(lines)) {
                read();
                return true;
            }
            blankLines++;
        }
        return false;
    }

    @Override
    public Skipped skipped() {
        return new Skipped(0, 0, blankLines);
    }

    @Override
    public @Nullable String problem() {
        return problem;
    }

    @Override
    public void writeFields(Spool target) {
        for (int i = 0; i < values.length; i++) {
            if (known != null && isKnown) {
                writeKnown(known.start(i), known.end(i), target);
            } else {
                target.field(present[i] ? values[i] : null);
            }
        }
    }

    private void read() throws IOException {
        boolean matches = known != null && known.matches(lines.bytes(), lines.from(), lines.to());
        isKnown = matches && lines.isValid() && !mayEscapeANullValue();
        problem = isKnown ? null : JsonLine.parse(lines, this::readRow);
        if (known != null && !matches && problem == null) {
            known.learn(lines.bytes(), lines.from(), lines.to(), memberPositions);
        }
    }

    /** Bytes can be compared with the null values only where they are not escaped. */
    private boolean mayEscapeANullValue() {
        return nullValues.length > 0
                && ByteSearch.controlOr(lines.bytes(), lines.from(), lines.to(), '\\', '\\') < lines.to();
    }

    private void writeKnown(int start, int end, Spool target) {
        byte[] line = lines.bytes();
        if (start < 0 || line[start] == 'n' || (line[start] == '"' && isNullValue(start + 1, end - 1))) {
            target.field(null);
        } else if (line[start] == '"') {
            target.field(line, start + 1, end - 1);
        } else {
            target.field(line, start, end);
        }
    }

    private boolean isNullValue(int from, int to) {
        for (byte[] nullValue : nullValues) {
            if (Arrays.equals(lines.bytes(), from, to, nullValue, 0, nullValue.length)) {
                return true;
            }
        }
        return false;
    }

    private void readRow(JsonParser parser) throws IOException {
        Arrays.fill(present, false);
        memberPositions.clear();
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String name = JsonLine.name(parser);
            inDeclared = false;
            Integer position = find(positions, name);
            parser.nextToken();
            if (position == null || position == UNWANTED || isOtherTwin(name, wanted.get(position))) {
                memberPositions.add(UNWANTED);
                parser.skipChildren();
                continue;
            }
            memberPositions.add(position);
            if (present[position]) {
                throw twice(name);
            }
            present[position] = true;
            ValueType type = wanted.get(position).type();
            if (isNull(parser)) {
                values[position] = null;
            } else if (type instanceof Scalar) {
                values[position] = leaf(parser, type);
            } else {
                inDeclared = declared.contains(wanted.get(position).name());
                values[position] = JsonLine.write(generator -> write(parser, name, type, generator));
            }
        }
    }

    private void write(JsonParser parser, String name, ValueType type, JsonGenerator target) throws IOException {
        if (isNull(parser)) {
            target.writeNull();
        } else if (type instanceof Scalar) {
            target.writeString(leaf(parser, type));
        } else if (type instanceof ValueType.ArrayOf array) {
            write(parser, name, array.list(), target);
        } else if (type instanceof ValueType.ListOf list && parser.isExpectedStartArrayToken()) {
            target.writeStartArray();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                write(parser, name, list.element(), target);
            }
            target.writeEndArray();
        } else if (!(type instanceof ValueType.ListOf) && parser.isExpectedStartObjectToken()) {
            writeObject(parser, type, target);
        } else {
            throw new Misfit("the value " + Example.show(JsonLine.copy(parser)) + " of " + Example.show(name)
                    + " does not fit " + type.sql() + ". Declare the column as JSON in columns");
        }
    }

    private void writeObject(JsonParser parser, ValueType type, JsonGenerator target) throws IOException {
        Set<String> seen = new HashSet<>();
        target.writeStartObject();
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            Field member = type instanceof ValueType.MapOf map
                    ? new Field(JsonLine.text(parser), map.element())
                    : find(members.computeIfAbsent(type, JsonRows::membersByName), JsonLine.name(parser));
            String key = JsonLine.name(parser);
            parser.nextToken();
            if (member == null || (type instanceof ValueType.StructOf && isOtherTwin(key, member))) {
                parser.skipChildren();
            } else if (seen.add(member.name())) {
                target.writeFieldName(member.name());
                write(parser, member.name(), member.type(), target);
            } else {
                throw twice(member.name());
            }
        }
        target.writeEndObject();
    }

    private <T> @Nullable T find(Map<String, T> known, String name) throws Misfit {
        T found = known.get(name);
        found = found == null ? known.get(Sql.fold(name)) : found;
        if (found != null || !readsAllKeys()) {
            return found;
        }
        if (!JsonLine.canName(name)) {
            throw new Misfit(
                    "a key holds a NUL character, which no column's name can. List in columns" + " just those to read");
        }
        throw new Misfit(
                format.unknownKeys() == JsonFormat.UnknownKeys.OUTGROW
                        ? Outgrown.PROBLEM
                        : "the key " + Example.show(name) + " was not there when the columns were inferred");
    }

    private boolean readsAllKeys() {
        return format.unknownKeys() != JsonFormat.UnknownKeys.UNWANTED && !inDeclared;
    }

    private boolean isOtherTwin(String key, Field field) {
        return !twins.isEmpty() && !readsAllKeys() && !key.equals(field.name()) && twins.contains(Sql.fold(key));
    }

    private boolean isNull(JsonParser parser) throws IOException {
        return parser.hasToken(JsonToken.VALUE_NULL)
                || (!format.nullValues().isEmpty()
                        && parser.hasToken(JsonToken.VALUE_STRING)
                        && format.nullValues().contains(parser.getText()));
    }

    private static String leaf(JsonParser parser, ValueType type) throws IOException {
        boolean json = parser.currentToken().isStructStart() || type.sql().equals("JSON");
        return json ? JsonLine.copy(parser) : JsonLine.text(parser);
    }

    private static Map<String, Field> membersByName(ValueType struct) {
        Map<String, Field> byName = new HashMap<>();
        ((ValueType.StructOf) struct).fields().forEach(field -> byName.put(Sql.fold(field.name()), field));
        return byName;
    }

    private static Misfit twice(String name) {
        return new Misfit("an object has the key " + Example.show(name) + " twice, if letter case is ignored."
                + " If they are spelt differently, list in columns just the one to read");
    }
}
