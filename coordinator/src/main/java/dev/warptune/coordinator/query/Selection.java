package dev.warptune.coordinator.query;

import java.util.Arrays;
import dev.warptune.common.config.Config;
import java.util.List;
import org.jspecify.annotations.Nullable;
import dev.warptune.common.problem.Problem;
import dev.warptune.coordinator.history.TargetRecord;
import dev.warptune.common.config.Value;

/**
 * Which devices and sizes a question is about. What is left out matches everything.
 *
 * @param device a part of its name, in any case
 * @param sizes as typed: {@code n=4096}, or several with commas between
 */
public record Selection(@Nullable String arch, @Nullable String device, List<String> sizes) {
    public Selection {
        sizes = sizes.stream().flatMap(typed -> Arrays.stream(typed.split(","))).toList();
        for (String size : sizes) {
            if (size.indexOf('=') < 1) {
                throw Problem.badInput("a size is written like n=4096, not '" + size + "'");
            }
        }
    }

    boolean matches(TargetRecord target) {
        return (arch == null || target.kind().arch().equalsIgnoreCase(arch.strip()))
                && (device == null || target.kind().modelHas(device))
                && sizes.stream().allMatch(size -> holds(target.size(), size));
    }

    private static boolean holds(Config size, String typed) {
        int equals = typed.indexOf('=');
        Value value = size.values().get(typed.substring(0, equals).strip());
        return value != null && value.equals(Sizes.value(typed.substring(equals + 1)));
    }
}
