package dev.warptune.common.recording;

import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Infers the architecture from a device's name, for files that give only that name, perhaps as their file name. */
public final class Architectures {
    public static final String UNKNOWN = "unknown";

    private static final Pattern STATED = Pattern.compile("\\bgfx\\d[0-9a-f]{2,3}\\b");

    /** The first match counts: workstation cards reuse model numbers, and only a word such as Ada tells them apart. */
    private static final List<Map.Entry<Pattern, String>> KNOWN = List.of(
            named("Ada", "sm_89"),
            named("RTX ?PRO ?\\d{3,4}D?|RTX ?50[5-9]0(Ti|D)?", "sm_120"),
            named("K20[cmX]?|K20Xm|K40[cm]?", "sm_35"),
            named("K80", "sm_37"),
            named("GTX ?9[5-8]0(Ti)?|GTX TITAN X|M[46]0", "sm_52"),
            named("G?P100", "sm_60"),
            named("GTX ?10\\d0(Ti)?|P40?|P[2456]000|TITAN Xp?", "sm_61"),
            named("G?V100S?|TITAN V", "sm_70"),
            named("Xavier", "sm_72"),
            named("RTX ?20[6-8]0(Ti)?|GTX ?16\\d0(Ti)?|TITAN RTX|Quadro RTX|T4G?|T[46]00|T[12]000", "sm_75"),
            named("RTX ?30[5-9]0(Ti)?|RTX ?2050|RTX ?A\\d{3,4}|A[2456]000|A[45]500|A10G?|A16|A2|A40", "sm_86"),
            named("A100|A800|A30", "sm_80"),
            named("Orin", "sm_87"),
            named("RTX ?40[5-9]0(Ti|D)?|L40S?|L20|L4", "sm_89"),
            named("G?H[128]00|H20", "sm_90"),
            named("G?B[12]00", "sm_100"),
            named("G?B300", "sm_103"),
            named("GB10", "sm_121"),
            named("MI[56]0|Radeon (Pro )?VII", "gfx906"),
            named("MI100", "gfx908"),
            named("MI2[015]0X?", "gfx90a"),
            named("MI3(00|08|25)[AX]?", "gfx942"),
            named("MI35[05]X?", "gfx950"),
            named("RX ?6[89][05]0|W6800|V620", "gfx1030"),
            named("RX ?67[05]0", "gfx1031"),
            named("RX ?66[05]0|W6600", "gfx1032"),
            named("RX ?7900|W7[89]00", "gfx1100"),
            named("RX ?7[78]00|W7700", "gfx1101"),
            named("RX ?7600|W7[56]00", "gfx1102"),
            named("RX ?9060", "gfx1200"),
            named("RX ?9070|R9700", "gfx1201"));

    private Architectures() {}

    public static String of(String device) {
        String words = device.replace('_', ' ');
        Matcher stated = STATED.matcher(words);
        return stated.find()
                ? stated.group()
                : KNOWN.stream()
                        .filter(known -> known.getKey().matcher(words).find())
                        .map(Map.Entry::getValue)
                        .findFirst()
                        .orElse(UNKNOWN);
    }

    /** The file's name without its format suffixes, so that the format T4 is not taken for a Tesla T4. */
    public static String stem(String file) {
        return file.replaceFirst("(?i)(?<=.)([._-]t4)?(\\.json)?(\\.gz)?$", "");
    }

    private static Map.Entry<Pattern, String> named(String names, String arch) {
        return Map.entry(Pattern.compile("\\b(" + names + ")\\b", Pattern.CASE_INSENSITIVE), arch);
    }
}
