package dev.croupier.storage;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names that Hive gave to the files and folders of a table, and that Spark and DuckDB follow. */
public final class Hive {
    private static final String NULL_VALUE = "__HIVE_DEFAULT_PARTITION__";
    private static final String ESCAPED = "\"#%'*/:=?\\{[]^\u007f";
    private static final Pattern ESCAPES = Pattern.compile("(%\\p{XDigit}{2})+");

    /**
     * The meaning of a {@code key=value} folder.
     *
     * @param mayBeNull whether the value is the bare word NULL, which some writers use for NULL and others for that text
     */
    public record Partition(String key, @Nullable String value, boolean mayBeNull) {}

    private Hive() {}

    /** Whether readers skip a file or folder. The partition of a column such as {@code _day} is not skipped. */
    public static boolean isHidden(String name) {
        return name.startsWith(".") || (name.startsWith("_") && !name.contains("=")) || isPlaceholder(name);
    }

    /** What Hadoop's tools make for a file that is still being copied, and for a folder in a store. It is never data. */
    static boolean isPlaceholder(String name) {
        return name.endsWith("._COPYING_") || name.endsWith("_$folder$");
    }

    /** The folder for a value. No reader takes it for another value, or skips it. */
    public static String folder(String key, @Nullable String value) {
        if (value == null) {
            return escape(key) + "=" + NULL_VALUE;
        }
        boolean readAsNull = value.equals(NULL_VALUE) || value.equalsIgnoreCase("null");
        String name = escape(key) + "=" + (readAsNull ? escape(value.charAt(0)) + value.substring(1) : escape(value));
        int last = name.length() - 1;
        return isPlaceholder(name) ? name.substring(0, last) + escape(name.charAt(last)) : name;
    }

    /** Empty unless the name is {@code key=value}. */
    public static Optional<Partition> parse(String folder) {
        int equals = folder.indexOf('=');
        if (equals <= 0) {
            return Optional.empty();
        }
        String value = folder.substring(equals + 1);
        return Optional.of(new Partition(
                unescape(folder.substring(0, equals)),
                value.equals(NULL_VALUE) ? null : unescape(value),
                value.equalsIgnoreCase("null")));
    }

    private static String escape(String text) {
        StringBuilder escaped = new StringBuilder();
        text.codePoints()
                .forEach(c -> escaped.append(c < ' ' || ESCAPED.indexOf(c) >= 0 ? escape(c) : Character.toString(c)));
        return escaped.toString();
    }

    private static String escape(int character) {
        return "%%%02X".formatted(character);
    }

    /** DuckDB escapes the bytes of UTF-8 too. A percent sign that starts no escape stands for itself. */
    private static String unescape(String text) {
        return ESCAPES.matcher(text)
                .replaceAll(run -> Matcher.quoteReplacement(URLDecoder.decode(run.group(), StandardCharsets.UTF_8)));
    }
}
