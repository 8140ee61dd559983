package dev.croupier.storage;

import dev.croupier.failure.JobFailure;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A job's parameters, as paths and a program's arguments use them. */
public record Parameters(Map<String, String> values) {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$\\{|\\$\\{([^}]*)(}?)");

    public String inReadPath(String path) {
        return substitute(path, false);
    }

    /** Here a value may not widen the path, since an overwrite removes all that is under it. */
    public String inWritePath(String path) {
        return substitute(path, true);
    }

    /** An argument with a slash may be a path that the program overwrites. */
    public String inArgument(String argument) {
        return substitute(argument, argument.contains("/"));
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
                throw JobFailure.invalidJob("in " + path + ": the parameter " + name
                        + " is not declared. Add it to spec.parameters, or give it with --param.");
            }
            if (written && (value.contains("..") || value.matches("[./\\s]*"))) {
                throw JobFailure.invalidJob("in " + path + ": the parameter " + name + " is \"" + value
                        + "\", but in a path that is written it may not be empty or hold \"..\".");
            }
            return Matcher.quoteReplacement(value);
        });
    }
}
