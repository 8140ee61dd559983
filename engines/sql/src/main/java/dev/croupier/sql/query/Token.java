package dev.croupier.sql.query;

import dev.croupier.duckdb.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A word, a quoted text or a sign of SQL, and where it stands. DuckDB parses: this only finds what to do beforehand. */
public record Token(String text, int start, int end) {
    private static final Pattern TOKEN = Pattern.compile(
            "(?<comment>--[^\\n\\r]*+|/\\*.*?\\*/)"
                    + "|[eE]'(?:[^'\\\\]++|\\\\.|'')*+'|'(?:[^']++|'')*+'|\"(?:[^\"]++|\"\")*+\""
                    + "|\\$(?<tag>(?:[\\p{L}_]\\w*+)?)\\$.*?\\$\\k<tag>\\$"
                    + "|\\$?\\w[\\w$]*+|\\S",
            Pattern.DOTALL | Pattern.UNICODE_CHARACTER_CLASS);

    /** All but the comments. */
    public static List<Token> of(String sql) {
        List<Token> tokens = new ArrayList<>();
        for (Matcher next = TOKEN.matcher(sql); next.find(); ) {
            if (next.group("comment") == null) {
                tokens.add(new Token(next.group(), next.start(), next.end()));
            }
        }
        return tokens;
    }

    /** The tokens between semicolons. None is empty. */
    static List<List<Token>> statements(List<Token> tokens) {
        List<List<Token>> statements = new ArrayList<>();
        int first = 0;
        for (int i = 0; i <= tokens.size(); i++) {
            if (i == tokens.size() || tokens.get(i).is(";")) {
                if (i > first) {
                    statements.add(tokens.subList(first, i));
                }
                first = i + 1;
            }
        }
        return statements;
    }

    /** The token at an index, or one that is no text at all. */
    static Token at(List<Token> tokens, int index) {
        return index >= 0 && index < tokens.size() ? tokens.get(index) : new Token("", 0, 0);
    }

    /** Whether it is one of these keywords or signs, which are given in lower case. */
    boolean is(String... words) {
        return List.of(words).contains(Sql.fold(text));
    }

    /** How it changes the depth of brackets. */
    int nesting() {
        return is("(", "[", "{") ? 1 : is(")", "]", "}") ? -1 : 0;
    }

    /** The text that it stands for, if it is in single quotes. */
    public Optional<String> string() {
        return text.length() > 1 && text.startsWith("'")
                ? Optional.of(text.substring(1, text.length() - 1).replace("''", "'"))
                : Optional.empty();
    }

    /** The name of the parameter that it is. */
    Optional<String> parameter() {
        return text.startsWith("$") && !text.endsWith("$") ? Optional.of(text.substring(1)) : Optional.empty();
    }
}
