package dev.croupier.files.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.croupier.lines.LineReader;
import java.io.IOException;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;

/** Parses a line that is to hold one object. */
final class JsonLine {
    /** Reads an object from just after its opening brace to its closing one. */
    interface ObjectReader {
        void read(JsonParser parser) throws IOException;
    }

    /** Writes one value. */
    interface ValueWriter {
        void write(JsonGenerator generator) throws IOException;
    }

    /** Well-formed JSON that does not fit the columns. */
    static final class Misfit extends IOException {
        Misfit(String problem) {
            super(problem);
        }
    }

    /** A value that is passed over may be far deeper than one that is read. */
    private static final int DEEPEST_SKIPPED = 100_000;

    private static final int DEEPEST_READ = 500;

    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(LineReader.MAX_LENGTH)
                    .maxNameLength(LineReader.MAX_LENGTH)
                    .maxNumberLength(LineReader.MAX_LENGTH)
                    .maxNestingDepth(DEEPEST_SKIPPED)
                    .build())
            .build();

    private JsonLine() {}

    static boolean isBlank(LineReader line) {
        for (int i = line.from(); i < line.to(); i++) {
            if (line.bytes()[i] != ' ' && line.bytes()[i] != '\t') {
                return false;
            }
        }
        return true;
    }

    /** Has {@code reader} read the current line, and returns what is wrong with it, if anything. */
    static @Nullable String parse(LineReader line, ObjectReader reader) throws IOException {
        if (!line.isValid()) {
            return LineReader.INVALID_TEXT;
        }
        try (JsonParser parser = JSON.createParser(line.bytes(), line.from(), line.to() - line.from())) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw new JsonParseException(parser, "it does not start with {");
            }
            reader.read(parser);
            if (parser.nextToken() != null) {
                throw new JsonParseException(parser, "more follows the closing }");
            }
            return null;
        } catch (Misfit e) {
            return e.getMessage();
        } catch (StreamConstraintsException e) {
            return "the line is nested more than " + DEEPEST_SKIPPED + " deep";
        } catch (JsonProcessingException e) {
            // What Jackson adds in brackets is about its own classes and settings.
            String cause =
                    e.getOriginalMessage().replaceFirst("(?s)(: enable |: maybe a | \\(start marker| \\(for ).*", "");
            return "the line is not one JSON object (" + cause + "). JSON Lines has a whole object on each line, with"
                    + " no array around them; jq -c '.[]' converts an array";
        }
    }

    /** The name of the column or member that the current key stands for. */
    static String name(JsonParser parser) throws IOException {
        return parser.currentName().isEmpty() ? "column0" : parser.currentName();
    }

    /** Whether a column can have this name. */
    static boolean canName(String name) {
        return name.indexOf('\0') < 0;
    }

    /** The text of the current scalar: a number's is its digits as they are written. */
    static String text(JsonParser parser) throws IOException {
        return checked(parser.getText());
    }

    static String write(ValueWriter writer) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator generator = JSON.createGenerator(text)) {
            writer.write(generator);
        }
        return checked(text.toString());
    }

    /** The current value as JSON, with its numbers as they are written. */
    static String copy(JsonParser parser) throws IOException {
        return write(generator -> {
            int depth = 0;
            do {
                JsonToken token = parser.currentToken();
                depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
                if (depth > DEEPEST_READ) {
                    throw new Misfit("a value is nested more than " + DEEPEST_READ + " deep. To leave it out, list"
                            + " just the other keys in columns");
                } else if (token.isNumeric()) {
                    generator.writeNumber(parser.getText());
                } else {
                    generator.copyCurrentEvent(parser);
                }
            } while (depth > 0 && parser.nextToken() != null);
        });
    }

    private static String checked(String text) throws Misfit {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i)) && !Character.isSupplementaryCodePoint(text.codePointAt(i++))) {
                throw new Misfit("a \\u escape stands for half of a character");
            }
        }
        return text;
    }
}
