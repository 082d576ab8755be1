package dev.warptune.common.recording;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The architecture that goes with a device's name, for recordings that give only the name. */
public final class Architectures {
    private static final List<Map.Entry<Pattern, String>> KNOWN = List.of(
            named("P100", "sm_60"),
            named("GTX ?10\\d0|P40", "sm_61"),
            named("V100S?|TITAN V", "sm_70"),
            named("RTX ?20\\d0(Ti)?|GTX ?16\\d0|TITAN RTX|T4", "sm_75"),
            named("A100|A800|A30", "sm_80"),
            named("RTX ?30\\d0(Ti)?|A[2456]000|A4500|A10G?|A40", "sm_86"),
            named("RTX ?40\\d0(Ti)?|L40S?|L4|Ada", "sm_89"),
            named("G?H[128]00|H20", "sm_90"),
            named("G?B200", "sm_100"),
            named("RTX ?50[5-9]0(Ti)?", "sm_120"),
            named("MI2[15]0X?", "gfx90a"),
            named("MI300[AX]", "gfx942"));

    private Architectures() {}

    /** "unknown" if it is none of these. */
    public static String of(String device) {
        return KNOWN.stream()
                .filter(known ->
                        known.getKey().matcher(device.replace('_', ' ')).find())
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse("unknown");
    }

    private static Map.Entry<Pattern, String> named(String names, String arch) {
        return Map.entry(Pattern.compile("\\b(" + names + ")\\b", Pattern.CASE_INSENSITIVE), arch);
    }
}
