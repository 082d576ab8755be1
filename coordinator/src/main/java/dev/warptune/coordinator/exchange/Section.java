package dev.warptune.coordinator.exchange;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.outcome.Status;
import dev.warptune.coordinator.history.Method;
import dev.warptune.coordinator.history.TargetRecord;
import dev.warptune.coordinator.history.Verdict;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that is known of one size on one kind of device.
 *
 * @param variants how many the space has, if that is known
 * @param verdict null when nothing passed
 * @param results in the order of the space; all have the same parameters
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Section(
        DeviceKind.Backend backend,
        String device,
        String arch,
        String driver,
        String compiler,
        Config size,
        @Nullable Method method,
        @Nullable Long variants,
        @Nullable Verdict verdict,
        List<String> warnings,
        TargetRecord.@Nullable Stop stop,
        List<Row> results) {

    public Section {
        Objects.requireNonNull(backend, "backend");
        Objects.requireNonNull(device, "device");
        Objects.requireNonNull(arch, "arch");
        Objects.requireNonNull(driver, "driver");
        Objects.requireNonNull(compiler, "compiler");
        warnings = List.copyOf(Objects.requireNonNullElse(warnings, List.of()));
        results = List.copyOf(Objects.requireNonNull(results, "results"));
        if (!Objects.requireNonNull(size, "size").values().values().stream()
                .allMatch(value -> value instanceof Value.Int || value instanceof Value.Real)) {
            throw new IllegalArgumentException("the size " + size + " is not made of numbers");
        }
        size = withWholeNumbers(size);
    }

    /** A script may have rewritten 12 as 12.0, which is the same size. */
    private static Config withWholeNumbers(Config size) {
        Map<String, Value> values = new LinkedHashMap<>(size.values());
        values.replaceAll((name, value) ->
                value instanceof Value.Real real && Math.abs(real.value()) < 0x1p63 && real.value() % 1 == 0
                        ? new Value.Int((long) real.value())
                        : value);
        return new Config(values);
    }

    public DeviceKind kind() {
        return new DeviceKind(backend, device, arch, driver, compiler, List.of());
    }

    /** The counts, and the first failure of each status. */
    public TargetRecord.Progress progress() {
        Map<Status, Long> counts = new EnumMap<>(Status.class);
        Arrays.stream(Status.values()).forEach(status -> counts.put(status, 0L));
        Map<Status, TargetRecord.Failure> first = new EnumMap<>(Status.class);
        for (Row row : results) {
            counts.merge(row.status(), 1L, Long::sum);
            if (!row.passed()) {
                first.putIfAbsent(
                        row.status(),
                        new TargetRecord.Failure(row.status(), row.config(), Objects.toString(row.message(), "")));
            }
        }
        return new TargetRecord.Progress(variants, counts, 0, List.copyOf(first.values()));
    }

    /** Checks for inconsistencies that a file can have but the store cannot. */
    void requireConsistent() {
        Map<Config, Row> byConfig = new HashMap<>();
        for (Row row : results) {
            if (!row.config()
                    .values()
                    .keySet()
                    .equals(results.get(0).config().values().keySet())) {
                throw mistake(row.config() + " has other parameters than "
                        + results.get(0).config());
            } else if (byConfig.put(row.config(), row) != null) {
                throw mistake(row.config() + " has two results");
            }
        }
        if (verdict == null) {
            return;
        }
        Stream.concat(
                        Stream.ofNullable(verdict.baseline()),
                        Stream.concat(Stream.of(verdict.best()), verdict.ties().stream()))
                .forEach(pick -> {
                    Row row = byConfig.get(pick.config());
                    if (row == null || !row.passed()) {
                        throw mistake("the verdict names " + pick.config() + ", which is not among those that passed");
                    }
                });
    }

    private IllegalArgumentException mistake(String cause) {
        return new IllegalArgumentException("on " + (device + " " + size).strip() + ", " + cause);
    }
}
