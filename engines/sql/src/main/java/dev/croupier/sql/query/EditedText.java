package dev.croupier.sql.query;

import dev.croupier.failure.JobFailure;
import dev.croupier.planner.bind.QueryError;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A part of a user's text with some stretches replaced, which can say where in the whole a fault of it is. */
final class EditedText {
    private static final int WIDEST_EXCERPT = 120;

    private record Edit(int end, String replacement) {}

    private final String whole;
    private final int start;
    private final int end;
    private final TreeMap<Integer, Edit> edits = new TreeMap<>();

    EditedText(String whole, List<Token> tokens) {
        this.whole = whole;
        this.start = tokens.get(0).start();
        this.end = tokens.get(tokens.size() - 1).end();
    }

    /** Takes indexes in the whole text. Earlier edits inside the stretch go with it. */
    void replace(int from, int to, String replacement) {
        edits.subMap(from, to).clear();
        edits.put(from, new Edit(to, replacement));
    }

    void insert(int index, String text) {
        edits.merge(index, new Edit(index, text), (old, added) -> new Edit(old.end(), text + old.replacement()));
    }

    /** The index in the whole text of a character of the {@link #edited} one. */
    int original(int index) {
        int shift = start;
        for (Map.Entry<Integer, Edit> edit : edits.entrySet()) {
            int replacementStart = edit.getKey() - shift;
            if (index < replacementStart) {
                break;
            } else if (index < replacementStart + edit.getValue().replacement().length()) {
                return edit.getKey();
            }
            shift += edit.getValue().end()
                    - edit.getKey()
                    - edit.getValue().replacement().length();
        }
        return Math.min(index + shift, end);
    }

    String edited() {
        StringBuilder text = new StringBuilder();
        int next = start;
        for (Map.Entry<Integer, Edit> edit : edits.entrySet()) {
            text.append(whole, next, edit.getKey()).append(edit.getValue().replacement());
            next = edit.getValue().end();
        }
        return text.append(whole, next, end).toString();
    }

    /** Of an error in the {@link #edited} text. */
    JobFailure failure(QueryError error) {
        String message = String.valueOf(error.getMessage());
        return error.position()
                .map(index -> failure(original(index), message))
                .orElseGet(() -> JobFailure.invalidJob(message));
    }

    /** With the line and the column of an index in the whole text, and that line with a caret under it. */
    JobFailure failure(int index, String message) {
        int lineStart = whole.lastIndexOf('\n', index - 1) + 1;
        int lineEnd = whole.indexOf('\n', index) < 0 ? whole.length() : whole.indexOf('\n', index);
        int from = Math.max(lineStart, index - WIDEST_EXCERPT / 2);
        String before = (from > lineStart ? "..." : "") + whole.substring(from, index);
        String excerpt = before
                + whole.substring(index, Math.min(lineEnd, from + WIDEST_EXCERPT))
                        .stripTrailing();
        long line =
                1 + whole.substring(0, lineStart).chars().filter(c -> c == '\n').count();
        String[] lines = message.split("\n", 2);
        return JobFailure.invalidJob("line " + line + ", column " + (1 + whole.codePointCount(lineStart, index)) + ": "
                + lines[0] + "\n  " + excerpt + "\n  " + before.replaceAll("[^\t]", " ") + "^"
                + (lines.length > 1 ? "\n" + lines[1] : ""));
    }
}
