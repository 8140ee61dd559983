package dev.croupier.planner.algebra;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The values of constants, as far as planning looks at them. */
public final class Constants {
    private static final Pattern NUMBER =
            Pattern.compile("(?:CAST\\()?['(]?(-? ?\\d+(?:\\.\\d+)?)[')]?(?: AS (?!VARCHAR|DATE|TIME)[^']*\\))?");
    private static final Pattern DAY =
            Pattern.compile("CAST\\('(\\d{4}-\\d\\d-\\d\\d)(?: [\\d:.]+(?:\\+00)?)?' AS (DATE|TIMESTAMP)\\w*\\)");

    private Constants() {}

    public static Optional<BigDecimal> number(Expression expression) {
        return match(NUMBER, expression).map(digits -> new BigDecimal(digits.replace(" ", "")));
    }

    /** A number, or the day of a date or a timestamp since 1970, as statistics give it. Otherwise NaN. */
    public static double roughly(Expression expression) {
        return number(expression)
                .map(BigDecimal::doubleValue)
                .or(() -> match(DAY, expression)
                        .map(day -> (double) LocalDate.parse(day).toEpochDay()))
                .orElse(Double.NaN);
    }

    private static Optional<String> match(Pattern pattern, Expression expression) {
        if (!expression.is(Operation.CONSTANT)) {
            return Optional.empty();
        }
        Matcher matcher = pattern.matcher(expression.sql(Attribute::name));
        return matcher.matches() ? Optional.of(matcher.group(1)) : Optional.empty();
    }
}
