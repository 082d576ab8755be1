package dev.warptune.coordinator.exchange;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.problem.Problem;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Kernel Launcher's wisdom: a heading, then a line for each device's winner at each size. */
final class WisdomFormat {
    private static final int DIMENSIONS = 3;
    private static final long LARGEST_EXTENT = 0xffff_ffffL;

    private WisdomFormat() {}

    private record Preface(String version, String objective, List<String> tunableParameters, String key) {}

    private record Line(List<Value> config, List<Value> problemSize, BigDecimal time, Environment environment) {}

    private record Environment(String deviceName) {}

    /** Writes no runners-up: Kernel Launcher takes the line with the least time, so one could displace the winner. */
    static void write(Archive archive, OutputStream out) throws IOException {
        write(archive, new Portable(archive), out);
    }

    static void write(Archive archive, Portable portable, OutputStream out) throws IOException {
        Preface heading = null;
        List<Line> lines = new ArrayList<>();
        for (Section target : archive.targets()) {
            Portable.Winner best = portable.of(target).orElse(null);
            if (best == null) {
                continue;
            }
            Map<String, Value> values = best.config().values();
            if (heading == null) {
                String key = Interchange.kernel(archive, target).replaceFirst("\\s*<.*", "");
                heading = new Preface("1.0", "time", List.copyOf(values.keySet()), key);
            } else if (!values.keySet().equals(Set.copyOf(heading.tunableParameters()))) {
                throw Problem.badInput("the results on " + target.device() + " have other parameters than "
                        + heading.tunableParameters() + "; choose with --arch, --device or --size");
            }
            lines.add(new Line(
                    heading.tunableParameters().stream().map(values::get).toList(),
                    problemSize(target.size()),
                    Interchange.milliseconds(best.timeUs()),
                    new Environment(target.device())));
        }
        if (heading == null) {
            throw Problem.noAnswer(
                    "no variant of " + archive.name() + " has passed without being wrong at another size");
        }
        try (JsonGenerator json = Interchange.generator(out).setRootValueSeparator(new SerializedString("\n"))) {
            json.writePOJO(heading);
            for (Line line : lines) {
                json.writePOJO(line);
            }
            json.writeRaw('\n');
        }
    }

    private static List<Value> problemSize(Config size) {
        List<Value> extents = List.copyOf(size.values().values());
        if (extents.size() > DIMENSIONS
                || !extents.stream()
                        .allMatch(extent -> extent instanceof Value.Int whole
                                && whole.value() >= 0
                                && whole.value() <= LARGEST_EXTENT)) {
            throw Problem.badInput("Kernel Launcher's problem size is up to three whole numbers below 2^32, which "
                    + size + " is not");
        }
        return extents;
    }
}
