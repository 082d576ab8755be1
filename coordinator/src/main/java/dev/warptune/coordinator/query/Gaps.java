package dev.warptune.coordinator.query;

import dev.warptune.common.campaign.Instance;
import dev.warptune.common.config.Config;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.problem.Problem;
import dev.warptune.coordinator.history.Request;
import dev.warptune.coordinator.history.Supplement;
import dev.warptune.coordinator.query.compare.SlowdownMatrix;
import dev.warptune.coordinator.query.compare.Slowdowns;
import dev.warptune.coordinator.query.results.CurrentResults;
import dev.warptune.coordinator.query.results.QueryCache;
import dev.warptune.coordinator.store.Costs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The cells that a comparison relies on but no final round has measured: each device's winner on the other devices, the
 * portable config, and the configs of the cover.
 */
public record Gaps(List<Gap> gaps, List<String> warnings) {
    /**
     * @param request a run that closes it
     * @param missing whether some config has no result at all there, rather than one from screening
     */
    public record Gap(DeviceKind kind, Request request, boolean missing) {}

    /** Starts a run for each gap whose kind of device is present. Another driver or compiler gives other times. */
    public Filling close(Set<DeviceKind> present, Function<Gap, CampaignStatus> start) {
        List<CampaignStatus> started = new ArrayList<>();
        List<String> unmet = new ArrayList<>();
        List<String> notes = new ArrayList<>(warnings);
        for (Gap gap : gaps) {
            DeviceKind kind = gap.kind();
            if (present.contains(kind)) {
                started.add(start.apply(gap));
            } else {
                boolean changed =
                        present.stream().anyMatch(other -> other.device().equals(kind.device()));
                (gap.missing() ? unmet : notes)
                        .add("no " + kind.device()
                                + (changed
                                        ? " is there with the driver " + kind.driver() + " and " + kind.compiler()
                                                + " of its results; tune it again"
                                        : " is there to measure what it lacks"));
            }
        }
        return new Filling(started, unmet, notes);
    }

    public static Gaps of(QueryCache cache, SlowdownMatrix matrix, Comparison comparison) {
        List<Gap> gaps = new ArrayList<>();
        List<String> warnings = new ArrayList<>();
        for (Slowdowns device : matrix.devices()) {
            CurrentResults current = device.current();
            List<Config> wanted = wanted(comparison, current.device());
            Predicate<Config> missing = config -> Double.isNaN(device.of(Costs.key(config)));
            if (current.imported()) {
                if (wanted.stream().anyMatch(missing)) {
                    throw Problem.badInput(
                            "these results were imported, which brings no source to measure with; tune the campaign's file");
                }
                continue;
            }
            Optional<Instance> instance = cache.instance(current.run(), current.size());
            Map<Boolean, List<Config>> valid = wanted.stream()
                    .filter(config -> device.of(Costs.key(config)) != Double.POSITIVE_INFINITY)
                    .collect(Collectors.partitioningBy(config -> instance.filter(
                                    known -> known.space().indexOf(config).isEmpty())
                            .isEmpty()));
            valid.getOrDefault(false, List.of())
                    .forEach(config -> warnings.add(config + " is not a variant of the campaign that "
                            + current.device() + " ran; tune the present file there"));
            List<Config> configs = valid.getOrDefault(true, List.of());
            if (configs.stream().anyMatch(missing.or(config -> device.screened(Costs.key(config))))) {
                DeviceKind kind = current.newest().kind();
                Request request = new Request(
                        QueryCache.submission(current.run(), current.size()),
                        null,
                        null,
                        null,
                        false,
                        List.of(kind.id()),
                        new Supplement(current.run().id(), configs));
                gaps.add(new Gap(kind, request, configs.stream().anyMatch(missing)));
            }
        }
        return new Gaps(gaps, warnings);
    }

    /** Includes the device's own winner, so that the other configs are measured side by side with it. */
    private static List<Config> wanted(Comparison comparison, String device) {
        Stream<Config> shared = Stream.concat(
                        Stream.ofNullable(comparison.portable()), comparison.cover().configs().stream())
                .filter(config ->
                        config.devices().stream().anyMatch(cell -> cell.device().equals(device)))
                .map(Comparison.Shared::config);
        return Stream.concat(
                        comparison.devices().stream().map(each -> each.best().config()), shared)
                .distinct()
                .toList();
    }
}
