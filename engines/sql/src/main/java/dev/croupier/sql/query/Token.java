package dev.croupier.sql.query;

import dev.croupier.duckdb.Sql;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A word, a quoted text or a sign of SQL, and where it stands. DuckDB parses: this only finds what to do beforehand. */
record Token(String text, int start, int end) {
    private static final Pattern TOKEN = Pattern.compile(
            "(?<comment>--[^\\n\\r]*+|/\\*.*?\\*/)"
                    + "|[eE]'(?:[^'\\\\]++|\\\\.|'')*+'|'(?:[^']++|'')*+'|\"(?:[^\"]++|\"\")*+\""
                    + "|\\$(?<tag>(?:[\\p{L}_]\\w*+)?)\\$.*?\\$\\k<tag>\\$"
                    + "|\\$?\\w[\\w$]*+|\\S",
            Pattern.DOTALL | Pattern.UNICODE_CHARACTER_CLASS);

    private static final String[] TABLE_CLAUSES = {"from", "join", "pivot", "unpivot", "describe", "summarize"};
    private static final String[] CLAUSES = Stream.concat(
                    Stream.of(TABLE_CLAUSES),
                    Stream.of("select", "where", "group", "order", "window", "having", "qualify"))
            .toArray(String[]::new);

    /** All but the comments. */
    static List<Token> of(String sql) {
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

    /** The texts in single quotes that stand where a table does. */
    static List<Token> quotedTables(List<Token> tokens) {
        List<Token> tables = new ArrayList<>();
        // For each open bracket, the keyword of the clause that it has come to, or the word before it.
        Deque<Token> clauses = new ArrayDeque<>(List.of(at(tokens, -1)));
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            Token before = at(tokens, i - 1);
            if (token.nesting() > 0) {
                clauses.push(before.is("extract", "trim", "substring", "overlay") ? before : token);
            } else if (token.nesting() < 0 && clauses.size() > 1) {
                clauses.pop();
            } else if (token.is(CLAUSES)
                    && !before.is("distinct")
                    && !clauses.element().is("extract", "trim", "substring", "overlay")) {
                clauses.pop();
                clauses.push(token);
            } else if (token.string().isPresent()
                    && clauses.element().is(TABLE_CLAUSES)
                    && (before.equals(clauses.element())
                            || (before.is(",") && clauses.element().is("from", "join")))) {
                tables.add(token);
            }
        }
        return tables;
    }

    /** The token at an index, and each that follows it after a dot. */
    static List<Token> dotted(List<Token> tokens, int first) {
        List<Token> names = new ArrayList<>(List.of(tokens.get(first)));
        for (int dot = first + 1; at(tokens, dot).is("."); dot += 2) {
            names.add(at(tokens, dot + 1));
        }
        return names;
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
    Optional<String> string() {
        return text.length() > 1 && text.startsWith("'")
                ? Optional.of(text.substring(1, text.length() - 1).replace("''", "'"))
                : Optional.empty();
    }

    /** Its text, without the double quotes of a name. */
    String name() {
        return text.length() > 1 && text.startsWith("\"")
                ? text.substring(1, text.length() - 1).replace("\"\"", "\"")
                : text;
    }

    /** The name of the parameter that it is. */
    Optional<String> parameter() {
        return text.startsWith("$") && !text.endsWith("$") ? Optional.of(text.substring(1)) : Optional.empty();
    }
}
