package dev.croupier.crd;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes in bytes, spelled as Kubernetes spells them: 512Mi, 1.5Gi, 2G. */
public final class Quantities {
    /** Leaves out Kubernetes' {@code m}, for thousandths: nobody who writes 512m means half a byte. */
    static final String PATTERN = "^([0-9]{1,15}|[0-9]{1,6}(?:[.][0-9]{1,6})?(?:Ki|Mi|Gi|Ti|k|M|G|T))$";

    /** The longest text that {@link #PATTERN} matches. */
    static final int MAX_LENGTH = 15;

    private static final Pattern PARTS = Pattern.compile("([0-9.]+)([kKMGT]?)(i?)");
    private static final String PREFIXES = "KMGT";

    private Quantities() {}

    /**
     * Reads a size, rounding a fraction of a byte up.
     *
     * @throws IllegalArgumentException with a message for the user, if this is no size
     */
    public static long bytes(String quantity) {
        Matcher parts = PARTS.matcher(quantity);
        if (!quantity.matches(PATTERN) || !parts.matches()) {
            throw new IllegalArgumentException("'" + quantity + "' is not a size such as 512Mi or 2Gi");
        }
        int power = parts.group(2).isEmpty()
                ? 0
                : PREFIXES.indexOf(Character.toUpperCase(parts.group(2).charAt(0))) + 1;
        BigDecimal unit =
                BigDecimal.valueOf(parts.group(3).isEmpty() ? 1000 : 1024).pow(power);
        return new BigDecimal(parts.group(1))
                .multiply(unit)
                .setScale(0, RoundingMode.CEILING)
                .longValueExact();
    }

    /** The exact size, in the largest unit that divides it. */
    public static String spell(long bytes) {
        int power = bytes == 0 ? 0 : Math.min(Long.numberOfTrailingZeros(bytes) / 10, PREFIXES.length());
        return power == 0 ? Long.toString(bytes) : (bytes >> (10 * power)) + PREFIXES.substring(power - 1, power) + "i";
    }
}
