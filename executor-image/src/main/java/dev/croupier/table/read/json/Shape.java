package dev.croupier.table.read.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.croupier.table.read.values.Example;
import dev.croupier.table.read.values.Field;
import dev.croupier.table.read.values.Guess;
import dev.croupier.table.read.values.Scalar;
import dev.croupier.table.read.values.Spellings;
import dev.croupier.table.read.values.ValueType;
import dev.croupier.table.sql.Session;
import dev.croupier.table.sql.Sql;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** All that the sample has held at one place in the objects. */
final class Shape {
    /** An object with more keys than this is a map by another name, and stays JSON. */
    private static final int MAX_MEMBERS = 200;

    private static final int MAX_DEPTH = 10;

    private final String name;
    private final int depth;
    private final Spellings spellings;
    private final List<String> nullValues;
    private final Guess guess;
    private final Map<String, Shape> members = new LinkedHashMap<>();
    private final Map<String, Example> kinds = new LinkedHashMap<>();
    private @Nullable Shape element;
    private boolean onlyStrings = true;
    private boolean blankStrings;

    Shape(String name, int depth, Spellings spellings, List<String> nullValues) {
        this.name = name;
        this.depth = depth;
        this.spellings = spellings;
        this.nullValues = nullValues;
        this.guess = new Guess(spellings);
    }

    /** Takes note of the value that the parser stands on, and leaves it on that value's last token. */
    void add(JsonParser parser, String path, long line) throws IOException {
        JsonToken token = parser.currentToken();
        String text = parser.getText();
        if (token == JsonToken.VALUE_NULL || (token == JsonToken.VALUE_STRING && nullValues.contains(text))) {
            return;
        }
        Example example = new Example(text, path, line);
        kinds.putIfAbsent(token.isStructStart() ? text : "", example);
        if (token.isScalarValue()) {
            onlyStrings &= token == JsonToken.VALUE_STRING;
            blankStrings |= text.isBlank();
            guess.add(example);
        } else if (staysJson()) {
            parser.skipChildren();
        } else if (token == JsonToken.START_ARRAY) {
            Shape items = element == null ? child(name) : element;
            element = items;
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(parser, path, line);
            }
        } else {
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                String key = JsonLine.name(parser);
                parser.nextToken();
                members.computeIfAbsent(Sql.fold(key), folded -> child(key)).add(parser, path, line);
            }
        }
    }

    List<String> memberNames() {
        return members.values().stream().map(member -> member.name).toList();
    }

    boolean hasMember(String key) {
        return members.containsKey(Sql.fold(key));
    }

    Shape member(String key) {
        return Objects.requireNonNull(members.get(Sql.fold(key)));
    }

    ValueType type(Session session) {
        if (kinds.size() > 1) {
            List<Example> examples = List.copyOf(kinds.values());
            return Scalar.doubtful("the values of " + Example.show(name) + " are of different kinds, starting "
                    + examples.get(0) + " and " + examples.get(1) + ". Declare it as JSON in columns");
        }
        if (kinds.isEmpty()) {
            return Scalar.text();
        }
        if (kinds.containsKey("")) {
            if (!onlyStrings) {
                return guess.type(false, session);
            }
            return blankStrings ? Scalar.text() : guess.typeOfStrings(session);
        }
        if (element != null) {
            return new ValueType.ListOf(element.type(session));
        }
        if (staysJson() || members.isEmpty()) {
            return Scalar.json();
        }
        return new ValueType.StructOf(members.values().stream()
                .map(member -> new Field(member.name, member.type(session)))
                .toList());
    }

    private boolean staysJson() {
        return depth > MAX_DEPTH || (depth > 0 && members.size() > MAX_MEMBERS);
    }

    private Shape child(String childName) {
        return new Shape(childName, depth + 1, spellings, nullValues);
    }
}
