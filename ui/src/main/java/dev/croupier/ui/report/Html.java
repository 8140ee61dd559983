package dev.croupier.ui.report;

import static java.util.stream.Collectors.joining;

import java.util.Locale;
import java.util.stream.Stream;

/** Markup. Text becomes markup only by being escaped. */
record Html(String markup) {
    static final Html NONE = new Html("");

    /** Fills each {@code %s}. A value is text unless it is {@link Html}, and a double has two decimals. */
    static Html of(String template, Object... values) {
        return new Html(template.formatted(Stream.of(values).map(Html::render).toArray()));
    }

    static Html join(Stream<Html> parts) {
        return new Html(parts.map(Html::markup).collect(joining("\n")));
    }

    private static String render(Object value) {
        if (value instanceof Html html) {
            return html.markup;
        }
        if (value instanceof Double number) {
            return String.format(Locale.ROOT, "%.2f", number);
        }
        return value.toString()
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;")
                .replace("'", "&#39;");
    }
}
