package dev.croupier.ui.report;

import java.util.Locale;

/** Amounts, to about three digits. */
public final class Units {
    private Units() {}

    static String time(long millis) {
        long seconds = millis / 1000;
        if (seconds < 60) {
            return seconds == 0 ? millis + " ms" : decimal(millis / 1000.0) + " s";
        }
        long minutes = seconds / 60;
        return minutes < 60
                ? minutes + " min" + (seconds % 60 == 0 ? "" : " " + seconds % 60 + " s")
                : minutes / 60 + " h" + (minutes % 60 == 0 ? "" : " " + minutes % 60 + " min");
    }

    static String size(long bytes) {
        int power = bytes <= 0 ? 0 : (63 - Long.numberOfLeadingZeros(bytes)) / 10;
        return power == 0
                ? bytes + " B"
                : decimal((double) bytes / (1L << (10 * power))) + " " + "KMGTPE".charAt(power - 1) + "iB";
    }

    static String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    public static String count(long number, String noun) {
        return number(number) + " " + noun + (number == 1 ? "" : "s");
    }

    static String decimal(double number) {
        return String.format(Locale.ROOT, number < 100 ? "%.1f" : "%.0f", number)
                .replaceFirst("[.]0$", "");
    }

    /** For CSS. */
    static String percent(long part, long whole) {
        return String.format(Locale.ROOT, "%.2f", 100.0 * part / Math.max(1, whole));
    }
}
