package dev.croupier.files.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.values.Example;
import dev.croupier.files.values.Field;
import dev.croupier.files.values.Guess;
import dev.croupier.files.values.Inference;
import dev.croupier.files.values.Scalar;
import dev.croupier.files.values.Spellings;
import dev.croupier.files.values.ValueType;
import dev.croupier.lines.LineReader;
import java.io.IOException;
import java.io.Serializable;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that some rows have held at one place in their objects. */
final class Shape implements Serializable {
    /** An object with more keys than this is a map by another name, and stays JSON. */
    private static final int MAX_MEMBERS = 200;

    private static final int MAX_COLUMNS = 10_000;
    private static final int MAX_DEPTH = 10;

    /** JSON has no such numbers, so they are written as strings. */
    private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

    private enum Kind {
        SCALAR,
        ARRAY,
        OBJECT
    }

    private enum Token {
        NUMBER_OR_BOOLEAN,
        NOT_FINITE,
        BLANK,
        STRING
    }

    private final String name;
    private final int depth;
    private final Spellings spellings;
    private final List<String> nullValues;
    private final Guess guess;
    private final Set<Kind> taken;
    private final boolean surveying;
    private final Map<String, Shape> members = new LinkedHashMap<>();
    private final Map<Kind, Example> kinds = new LinkedHashMap<>();
    private final Set<Token> tokens = EnumSet.noneOf(Token.class);
    private final Set<String> twins = new LinkedHashSet<>();
    private @Nullable Shape element;
    private long lastObject;
    private long objects;

    /** The shape of whole rows. */
    Shape(Spellings spellings, List<String> nullValues) {
        this("", 0, spellings, nullValues, new Guess(spellings), EnumSet.allOf(Kind.class), false);
    }

    private Shape(
            String name,
            int depth,
            Spellings spellings,
            List<String> nullValues,
            Guess guess,
            Set<Kind> taken,
            boolean surveying) {
        this.name = name;
        this.depth = depth;
        this.spellings = spellings;
        this.nullValues = nullValues;
        this.guess = guess;
        this.taken = taken;
        this.surveying = surveying;
    }

    /** Takes note of a line, or returns why it is no row. */
    @Nullable
    String addRow(LineReader lines, String path, long line) throws IOException {
        // Twice, so that a line that turns out to be cut short has no say in the types.
        String problem = JsonLine.parse(lines, JsonParser::skipChildren);
        return problem != null ? problem : JsonLine.parse(lines, parser -> add(parser, path, line));
    }

    /** A shape with no values, which takes only those that may widen this one's type. */
    Shape forSurvey() {
        boolean settled = kinds.size() > 1
                || (kinds.containsKey(Kind.SCALAR) && !tokens.contains(Token.NUMBER_OR_BOOLEAN))
                || (kinds.containsKey(Kind.OBJECT) && depth > 0 && (staysJson() || members.isEmpty()));
        Set<Kind> wanted = settled ? Set.of() : kinds.isEmpty() ? taken : EnumSet.copyOf(kinds.keySet());
        Shape empty =
                new Shape(name, depth, spellings, nullValues, guess.forSurvey(Inference.Commas.UNSEEN), wanted, true);
        members.forEach((key, member) -> empty.members.put(key, member.forSurvey()));
        empty.element = element == null ? null : element.forSurvey();
        return empty;
    }

    void merge(Shape other) {
        other.kinds.forEach(kinds::putIfAbsent);
        tokens.addAll(other.tokens);
        guess.merge(other.guess);
        for (Shape member : other.members.values()) {
            if (!staysJson()) {
                memberFor(member.name).merge(member);
            }
        }
        if (other.element != null) {
            element().merge(other.element);
        }
        checkWidth();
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

    /** The folded keys, at any depth, that one object has had more than once. */
    Stream<String> twins() {
        Stream<Shape> inner = Stream.concat(members.values().stream(), Stream.ofNullable(element));
        return Stream.concat(twins.stream(), inner.flatMap(Shape::twins));
    }

    ValueType type(Inference inference) {
        if (kinds.size() > 1) {
            List<Example> examples = List.copyOf(kinds.values());
            return Scalar.doubtful("the values of " + Example.show(name) + " are of different kinds, starting "
                    + examples.get(0) + " and " + examples.get(1) + ". Declare it as JSON in columns");
        }
        if (kinds.isEmpty()) {
            return new Scalar.Unseen(inference.provisional());
        }
        if (kinds.containsKey(Kind.SCALAR)) {
            boolean numbers = tokens.contains(Token.NUMBER_OR_BOOLEAN)
                    || (spellings.plainOnly() && tokens.equals(Set.of(Token.NOT_FINITE)));
            return numbers ? guess.type(inference) : guess.typeOfStrings(inference, tokens.contains(Token.BLANK));
        }
        if (element != null) {
            return new ValueType.ListOf(element.type(inference));
        }
        if (staysJson() || members.isEmpty()) {
            return Scalar.json();
        }
        return new ValueType.StructOf(members.values().stream()
                .map(member -> new Field(member.name, member.type(inference)))
                .toList());
    }

    /** Takes note of the value that the parser stands on, and leaves it on that value's last token. */
    private void add(JsonParser parser, String path, long line) throws IOException {
        JsonToken token = parser.currentToken();
        Kind kind = token.isScalarValue() ? Kind.SCALAR : token == JsonToken.START_ARRAY ? Kind.ARRAY : Kind.OBJECT;
        if (token == JsonToken.VALUE_NULL || !taken.contains(kind)) {
            parser.skipChildren();
            return;
        }
        String text = parser.getText();
        if (token == JsonToken.VALUE_STRING && nullValues.contains(text)) {
            return;
        }
        Example example = new Example(text, path, line);
        kinds.computeIfAbsent(kind, first -> example.brief());
        if (kind == Kind.SCALAR) {
            tokens.add(token == JsonToken.VALUE_STRING ? tokenOf(text) : Token.NUMBER_OR_BOOLEAN);
            guess.add(example);
        } else if (staysJson()) {
            parser.skipChildren();
        } else if (kind == Kind.ARRAY) {
            Shape items = element();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(parser, path, line);
            }
        } else {
            addMembers(parser, path, line);
        }
    }

    private void addMembers(JsonParser parser, String path, long line) throws IOException {
        objects++;
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String key = JsonLine.name(parser);
            parser.nextToken();
            if (staysJson() || !JsonLine.canName(key)) {
                parser.skipChildren();
                continue;
            }
            Shape member = memberFor(key);
            if (member.lastObject == objects) {
                twins.add(Sql.fold(key));
            }
            member.lastObject = objects;
            member.add(parser, path, line);
        }
        if (surveying) {
            checkWidth();
        }
    }

    private void checkWidth() {
        if (members.size() > MAX_COLUMNS) {
            throw JobFailure.badData("the rows have more than " + MAX_COLUMNS + " different keys, which are too many"
                    + " to be columns. List those to read in columns, or read the lines with format: text");
        }
    }

    private Shape memberFor(String key) {
        return members.computeIfAbsent(Sql.fold(key), folded -> child(key));
    }

    private Shape element() {
        if (element == null) {
            element = child(name);
        }
        return element;
    }

    private boolean staysJson() {
        return depth > MAX_DEPTH || (depth > 0 && members.size() > MAX_MEMBERS);
    }

    private Shape child(String childName) {
        Guess empty = surveying ? new Guess(spellings).forSurvey(Inference.Commas.UNSEEN) : new Guess(spellings);
        return new Shape(childName, depth + 1, spellings, nullValues, empty, EnumSet.allOf(Kind.class), surveying);
    }

    private static Token tokenOf(String string) {
        return string.isBlank() ? Token.BLANK : NOT_FINITE.contains(string) ? Token.NOT_FINITE : Token.STRING;
    }
}
