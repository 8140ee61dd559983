package dev.croupier.cli.jobfile;

import dev.croupier.crd.ResourceJson;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/** Reads single values by YAML 1.1, as kubectl does, so that a file means the same here and on a cluster. */
final class Scalars {
    private static final Pattern NULL = Pattern.compile("|~|null|Null|NULL");
    private static final Pattern TRUE = Pattern.compile("y|Y|yes|Yes|YES|on|On|ON|true|True|TRUE");
    private static final Pattern FALSE = Pattern.compile("n|N|no|No|NO|off|Off|OFF|false|False|FALSE");
    private static final Pattern WHOLE_NUMBER = Pattern.compile("0|-?[1-9][0-9_]*");
    private static final Pattern OCTAL = Pattern.compile("0[0-7]{1,9}");
    private static final Pattern DECIMAL = Pattern.compile("-?[0-9]*[.][0-9]+");
    private static final Pattern NUMBER = Pattern.compile("[-+]?(0[xX][0-9a-fA-F_]+|0[oO][0-7_]+|0[bB][01_]+"
            + "|([0-9][0-9_]*([.][0-9_]*)?|[.][0-9]+)([eE][-+]?[0-9]+)?|[.](inf|Inf|INF|nan|NaN|NAN))");

    private Scalars() {}

    static boolean isNull(Node node) {
        return isPlain(node, NULL);
    }

    static String text(Node node, Place place) {
        if (node instanceof MappingNode) {
            throw place.wrong(
                    node, "expected text, but found a mapping. Text that holds \": \" or starts with { needs quotes.");
        }
        if (!(node instanceof ScalarNode scalar)) {
            throw place.wrong(node, "expected text, but found a list. Text that starts with [ needs quotes.");
        }
        // YAML takes a leading ! for a tag, and drops it from the value.
        if (node.getStartMark()
                .filter(mark ->
                        mark.getPointer() < mark.getBuffer().length && mark.getBuffer()[mark.getPointer()] == '!')
                .isPresent()) {
            throw place.wrong(node, "text that starts with ! needs quotes.");
        }
        String value = scalar.getValue();
        if (scalar.isPlain() && value.isEmpty()) {
            throw place.wrong(node, "the value is missing.");
        }
        boolean truthValue = isPlain(node, TRUE) || isPlain(node, FALSE);
        if (truthValue || isNull(node) || isPlain(node, NUMBER)) {
            String kind = truthValue ? "true or false" : isNull(node) ? "no value" : "a number";
            throw place.wrong(node, "YAML reads " + value + " as " + kind + ". For the text, write \"" + value + "\".");
        }
        return value;
    }

    static boolean truthValue(Node node, Place place) {
        if (!isPlain(node, TRUE) && !isPlain(node, FALSE)) {
            throw place.wrong(node, "expected true or false, but found " + describe(node) + ".");
        }
        return isPlain(node, TRUE);
    }

    static long wholeNumber(Node node, long most, Place place) {
        if (!isPlain(node, WHOLE_NUMBER)) {
            throw place.wrong(
                    node,
                    "expected a whole number, with no quotes or leading zeros, but found " + describe(node) + ".");
        }
        try {
            long number = Long.parseLong(((ScalarNode) node).getValue().replace("_", ""));
            if (number <= most && number >= -most) {
                return number;
            }
        } catch (NumberFormatException e) {
            // Too long even for a long.
        }
        throw place.wrong(node, describe(node) + " is too large.");
    }

    /** The value of a field whose type is not known here. */
    static @Nullable Object untyped(Node node, Place place) {
        if (isNull(node)) {
            return null;
        } else if (isPlain(node, TRUE) || isPlain(node, FALSE)) {
            return isPlain(node, TRUE);
        } else if (isPlain(node, WHOLE_NUMBER)) {
            long number = wholeNumber(node, Long.MAX_VALUE, place);
            // As JSON is read back, so that the two compare equal.
            return number == (int) number ? (Object) (int) number : (Object) number;
        } else if (isPlain(node, OCTAL)) {
            return Integer.parseInt(((ScalarNode) node).getValue(), 8);
        }
        return isPlain(node, DECIMAL) ? new BigDecimal(((ScalarNode) node).getValue()) : text(node, place);
    }

    static Object choice(Node node, Object[] choices, Place place) {
        String given = text(node, place);
        List<String> spellings =
                Arrays.stream(choices).map(ResourceJson::spelling).toList();
        if (!spellings.contains(given)) {
            throw place.wrong(node, "unknown value " + given + ". " + Names.hint(given, spellings));
        }
        return choices[spellings.indexOf(given)];
    }

    static String describe(Node node) {
        if (node instanceof ScalarNode scalar) {
            String value = scalar.getValue();
            return !scalar.isPlain() ? "\"" + value + "\"" : value.isEmpty() ? "nothing" : value;
        }
        return node instanceof MappingNode ? "a mapping" : "a list";
    }

    private static boolean isPlain(Node node, Pattern spelling) {
        return node instanceof ScalarNode scalar
                && scalar.isPlain()
                && spelling.matcher(scalar.getValue()).matches();
    }
}
