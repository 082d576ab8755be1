package dev.warptune.common.campaign.document;

import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A number as a spreadsheet shows it, in any locale. */
final class SpreadsheetNumber {
    /** Locales group digits with a space, an apostrophe, a comma or a point. */
    private static final Pattern NUMBER = Pattern.compile("(?<whole>[+-]?(?:"
            + "[1-9][0-9]{0,2}(?<group>[\\h'\u2019_,.])(?:[0-9]{2,3}\\k<group>){0,8}[0-9]{3}(?![eE])|[0-9]{1,30}))?"
            + "(?:(?!\\k<group>)[.,](?<fraction>[0-9]{1,30}))?(?<exponent>[eE][+-]?[0-9]{1,2})?");

    private static final Pattern ONE_MARK = Pattern.compile("[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}");

    private static final Pattern GROUPING = Pattern.compile("[^0-9-]");
    private static final Pattern LEADING_ZERO = Pattern.compile("0[0-9]");

    private SpreadsheetNumber() {}

    static boolean is(String text) {
        Matcher number = NUMBER.matcher(text);
        return number.matches() && (number.group("whole") != null || number.group("fraction") != null);
    }

    /**
     * The cell, restated as a campaign writes a number.
     *
     * @param separator of the file's cells. A locale that separates them with commas has no decimal comma.
     */
    static Entry plain(Entry cell, char separator) {
        String text = cell.text();
        Matcher parts = NUMBER.matcher(text);
        if (!is(text) || !parts.matches()) {
            throw cell.mistake(text.isEmpty() ? "the cell is empty" : Entry.quote(text) + " is not a number");
        } else if (ONE_MARK.matcher(text).matches() && !(separator == ',' && text.contains(","))) {
            throw cell.mistake(Entry.quote(text) + " could have a thousands separator or a decimal mark; write "
                    + text.replaceAll("[.,]", "") + " or " + text + "0");
        } else if (LEADING_ZERO.matcher(text).lookingAt()) {
            throw cell.mistake(Entry.quote(text) + " starts with a zero; if it ends a number that has a comma, put"
                    + " that number in quotes");
        }
        String whole = parts.group("whole") == null
                ? "0"
                : GROUPING.matcher(parts.group("whole")).replaceAll("");
        String fraction = parts.group("fraction") == null ? "" : "." + parts.group("fraction");
        String exponent = parts.group("exponent") == null ? "" : parts.group("exponent");
        BigDecimal number = new BigDecimal(whole + fraction + exponent);
        // A spreadsheet saves what it shows, and it shows 1048576 as 1.05E+06.
        if (!fraction.isEmpty() && number.scale() < 0) {
            throw cell.mistake(Entry.quote(text) + " may have been rounded; save it with all its digits");
        }
        return cell.saying(number.stripTrailingZeros().toPlainString());
    }
}
