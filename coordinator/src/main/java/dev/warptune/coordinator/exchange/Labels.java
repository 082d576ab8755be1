package dev.warptune.coordinator.exchange;

import dev.warptune.common.campaign.Campaign;
import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.recording.Architectures;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the user says of a file's results, in place of what the file says.
 *
 * @param sizes as typed: {@code n=4096}, or several with commas between
 */
public record Labels(
        @Nullable String name,
        @Nullable String device,
        @Nullable String arch,
        List<String> sizes) {
    private static final Pattern ARCH = Pattern.compile("sm_\\d+[a-z]?|(?!sm)[a-z][a-z0-9_]*");
    private static final Pattern SIZE = Pattern.compile("\\s*([A-Za-z_]\\w*)\\s*=\\s*(\\d{1,18})\\s*");

    public Labels {
        device = device == null ? null : device.strip();
        arch = arch == null ? null : arch.strip().toLowerCase(Locale.ROOT);
        sizes = List.copyOf(sizes);
        if (name != null && !Campaign.isName(name)) {
            throw Problem.badInput("'" + name + "' cannot name a campaign; " + Campaign.NAME_RULE);
        } else if (device != null && device.isEmpty()) {
            throw Problem.badInput("the device's name is empty");
        } else if (arch != null && !ARCH.matcher(arch).matches()) {
            throw Problem.badInput("an architecture is written like sm_80 or gfx90a, not '" + arch + "'");
        }
        parsed(sizes);
    }

    /** @throws Problem when the labels would merge several devices or sizes into one */
    public Archive on(Archive archive) {
        if ((device != null || arch != null)
                && archive.targets().stream().map(Section::device).distinct().count() > 1) {
            throw Problem.badInput("--device and --arch name one device, and this export has several");
        } else if (!sizes.isEmpty()
                && archive.targets().stream().map(Section::size).distinct().count() > 1) {
            throw Problem.badInput("--size names one size, and this export has several");
        }
        List<Section> targets = archive.targets().stream()
                .map(target -> new Section(
                        target.backend(),
                        Objects.requireNonNullElse(device, target.device()),
                        arch(target.arch()),
                        target.driver(),
                        target.compiler(),
                        sizes.isEmpty() ? target.size() : parsed(sizes),
                        target.method(),
                        target.variants(),
                        target.verdict(),
                        target.warnings(),
                        target.stop(),
                        target.results()))
                .toList();
        return new Archive(
                archive.warptuneExport(),
                Objects.requireNonNullElse(name, archive.name()),
                archive.source(),
                archive.recorded(),
                targets,
                archive.machineCode());
    }

    String arch(String stated) {
        String known = device == null ? Architectures.UNKNOWN : Architectures.of(device);
        return arch != null ? arch : known.equals(Architectures.UNKNOWN) ? stated : known;
    }

    private static Config parsed(List<String> sizes) {
        Map<String, Value> values = new LinkedHashMap<>();
        sizes.stream().flatMap(typed -> Arrays.stream(typed.split(","))).forEach(size -> {
            Matcher parts = SIZE.matcher(size);
            if (!parts.matches()) {
                throw Problem.badInput("a size is written like n=4096, not '" + size + "'");
            }
            values.put(parts.group(1), new Value.Int(Long.parseLong(parts.group(2))));
        });
        return new Config(values);
    }
}
