package dev.warptune.coordinator.query;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A GPU's architecture as numbers.
 *
 * @param family "sm" or "gfx"
 */
public record Architecture(String family, int major, int minor) {
    /** Also accepts the forms of nvcc and nvidia-smi: compute_90, sm_90a, 9.0. */
    private static final Pattern NVIDIA = Pattern.compile("(?:sm_?|compute_)?(\\d{1,2})\\.?(\\d)[af]?");

    private static final Pattern AMD = Pattern.compile("gfx(\\d{1,2})(\\p{XDigit}{2})");

    /** Empty for a CPU, and for what is not known. */
    public static Optional<Architecture> of(String name) {
        String plain = name.strip().toLowerCase(Locale.ROOT);
        Matcher nvidia = NVIDIA.matcher(plain);
        Matcher either = nvidia.matches() ? nvidia : AMD.matcher(plain);
        return either.matches()
                ? Optional.of(new Architecture(
                        nvidia.matches() ? "sm" : "gfx",
                        Integer.parseInt(either.group(1)),
                        Integer.parseInt(either.group(2), 16)))
                : Optional.empty();
    }

    public static boolean same(String one, String other) {
        return one.strip().equalsIgnoreCase(other.strip())
                || of(one).filter(known -> of(other).equals(Optional.of(known))).isPresent();
    }

    /** Prefers the same generation, then the nearest number, then the older. Never picks another vendor's. */
    public Optional<String> nearestOf(Collection<String> names) {
        Comparator<Architecture> nearest = Comparator.<Architecture, Boolean>comparing(other -> other.major != major)
                .thenComparingInt(other -> Math.abs(other.number() - number()))
                .thenComparingInt(Architecture::number);
        return names.stream()
                .filter(name ->
                        of(name).filter(other -> other.family.equals(family)).isPresent())
                .min(Comparator.comparing(name -> of(name).orElseThrow(), nearest));
    }

    /** 90 for sm_90, and 0x90a for gfx90a. */
    public int number() {
        return major * (family.equals("sm") ? 10 : 256) + minor;
    }
}
