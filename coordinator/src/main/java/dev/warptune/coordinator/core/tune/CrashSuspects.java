package dev.warptune.coordinator.core.tune;

import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.outcome.Findings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Which parameter values may be what makes variants crash at other sizes. A crash costs the device its process, so a search
 * for a stand-in should meet few.
 *
 * <p>A variant that is right clears its values, and a crash is put down to one of the values that are not cleared. Where
 * single values cause the crashes, as a vector width does, this never rules out a variant that is right.
 */
final class CrashSuspects {
    /** Up to this many crashes are cheaper than the further jobs that avoiding them takes. */
    private static final int BEARABLE = 3;

    private final Set<Map.Entry<String, Value>> cleared = new HashSet<>();
    private final List<Config> crashed = new ArrayList<>();

    CrashSuspects(Map<Config, Findings> findings) {
        findings.forEach((config, found) -> {
            if (found.wrongAt() == null && found.rejection() == null) {
                cleared.addAll(config.values().entrySet());
            } else if (found.wrongAt() != null && found.wrongAt().fatal()) {
                crashed.add(config);
            }
        });
    }

    boolean worthAvoiding() {
        return crashed.size() > BEARABLE;
    }

    /**
     * The variants to check next; none if each has all the suspect values of some crash. They are those with the fewest suspect
     * values, since their findings tell the most, and no two share one.
     *
     * @param unchecked the best first
     */
    List<Leaders.Leader> next(List<Leaders.Leader> unchecked) {
        Set<Set<Map.Entry<String, Value>>> causes = crashed.stream()
                .map(this::suspects)
                .filter(cause -> !cause.isEmpty())
                .collect(Collectors.toSet());
        List<Leaders.Leader> open = unchecked.stream()
                .filter(leader ->
                        causes.stream().noneMatch(leader.config().values().entrySet()::containsAll))
                .toList();
        int fewest = open.stream()
                .mapToInt(leader -> suspects(leader.config()).size())
                .min()
                .orElse(0);
        Set<Map.Entry<String, Value>> asked = new HashSet<>();
        List<Leaders.Leader> next = new ArrayList<>();
        for (Leaders.Leader leader : open) {
            Set<Map.Entry<String, Value>> suspects = suspects(leader.config());
            if (suspects.size() == fewest && Collections.disjoint(asked, suspects)) {
                asked.addAll(suspects);
                next.add(leader);
            }
        }
        // With no suspect value, the best is likely to be right, and then those behind it do not matter.
        return next.stream().limit(fewest == 0 ? 1 : next.size()).toList();
    }

    private Set<Map.Entry<String, Value>> suspects(Config config) {
        return config.values().entrySet().stream()
                .filter(value -> !cleared.contains(value))
                .collect(Collectors.toSet());
    }
}
