package dev.croupier.table;

import dev.croupier.failure.JobFailure;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A job's parameters, as paths use them. */
record Parameters(Map<String, String> values) {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$\\{|\\$\\{([^}]*)(}?)");

    String inReadPath(String path) {
        return substitute(path, false);
    }

    /** Here a value may not widen the path, since an overwrite removes all that is under it. */
    String inWritePath(String path) {
        return substitute(path, true);
    }

    private String substitute(String path, boolean written) {
        return REFERENCE.matcher(path).replaceAll(match -> {
            String name = match.group(1);
            if (name == null) {
                return Matcher.quoteReplacement("${");
            }
            if (match.group(2).isEmpty()) {
                throw JobFailure.invalidJob("in " + path + ": ${ is not closed. For those two characters write $${.");
            }
            String value = values.get(name);
            if (value == null) {
                throw JobFailure.invalidJob(
                        "in " + path + ": the parameter " + name + " is not declared. Add it to spec.parameters.");
            }
            if (written && (value.contains("..") || value.matches("[./\\s]*"))) {
                throw JobFailure.invalidJob("in " + path + ": the parameter " + name + " is \"" + value
                        + "\", but in a path that is written it may not be empty or hold \"..\".");
            }
            return Matcher.quoteReplacement(value);
        });
    }
}
