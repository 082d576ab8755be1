package dev.warptune.coordinator.core.tune;

import dev.warptune.common.campaign.Instance;
import dev.warptune.common.campaign.OtherSizes;
import dev.warptune.common.campaign.UnlaunchableException;
import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.content.Hash;
import dev.warptune.common.message.Checking;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.message.Job;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.workload.Sanitize;
import dev.warptune.common.workload.Variant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says how a target's variants are to be checked: at which other sizes, and under which keys the findings are kept. */
final class CheckJobs {

    private final DeviceKind kind;
    private final OtherSizes otherSizes;
    private final List<Place> required;
    private final Map<Checking.Varied, List<AwkwardSize>> awkward = new LinkedHashMap<>();
    private final Map<Config, Optional<Place>> places = new HashMap<>();

    private record AwkwardSize(Config size, Predicate<Config> fits) {}

    /** The campaign at another size. */
    private record Place(Checking.@Nullable Varied varied, Instance instance, Hash key) {}

    CheckJobs(DeviceKind kind, Instance own) {
        this.kind = kind;
        otherSizes = own.otherSizes();
        required = otherSizes.required().stream()
                .map(instance -> place(null, instance))
                .toList();
        otherSizes
                .awkward()
                .forEach(each -> awkward.put(
                        new Checking.Varied(each.name(), each.small()),
                        each.sizes().stream()
                                .flatMap(size ->
                                        otherSizes.fitting(size).map(fits -> new AwkwardSize(size, fits)).stream())
                                .toList()));
    }

    /** For each awkward size, which configs the constraints allow there. */
    List<Predicate<Config>> fittingEachAwkwardSize() {
        return awkward.values().stream()
                .flatMap(List::stream)
                .map(AwkwardSize::fits)
                .toList();
    }

    /** The same variant, under the key of its findings. */
    Candidate candidate(Candidate timed, Sanitize sanitize) {
        List<Hash> asked = new ArrayList<>();
        List<Hash> nearby = new ArrayList<>();
        for (Place place : placesFor(timed.variant().config())) {
            (place.varied() == null ? asked : nearby)
                    .add(key(place, timed.variant().config()));
        }
        return new Candidate(
                timed.index(),
                timed.variant(),
                ResultKeys.checks(timed.key(), sanitize != Sanitize.OFF, asked, nearby));
    }

    Checking checking(List<Candidate> candidates, Sanitize sanitize) {
        Map<Place, List<Candidate>> byPlace = new LinkedHashMap<>();
        // Each variant's most awkward size must come before its second try.
        Stream.concat(
                        required.stream(),
                        awkward.values().stream()
                                .flatMap(List::stream)
                                .flatMap(size -> places.getOrDefault(size.size(), Optional.empty()).stream()))
                .forEach(place -> byPlace.put(place, new ArrayList<>()));
        for (Candidate candidate : candidates) {
            placesFor(candidate.variant().config())
                    .forEach(place -> byPlace.computeIfAbsent(place, absent -> new ArrayList<>())
                            .add(candidate));
        }
        byPlace.values().removeIf(List::isEmpty);
        return new Checking(
                sanitize,
                byPlace.entrySet().stream()
                        .map(each -> otherSize(each.getKey(), each.getValue()))
                        .toList());
    }

    private List<Place> placesFor(Config config) {
        List<Place> found = new ArrayList<>();
        required.stream()
                .filter(place -> place.instance().space().indexOf(config).isPresent())
                .forEach(found::add);
        awkward.forEach((varied, sizes) -> OtherSizes.Awkward.MULTIPLES.stream()
                .flatMap(multiple -> sizes.stream()
                        .filter(size -> size.size().values().get(varied.name()) instanceof Value.Int whole
                                && whole.value() % multiple == 0
                                && size.fits().test(config))
                        .flatMap(size -> places
                                .computeIfAbsent(
                                        size.size(),
                                        at -> otherSizes.instance(at).map(instance -> place(varied, instance)))
                                .stream())
                        .limit(1))
                .distinct()
                .forEach(found::add));
        return found;
    }

    private Place place(Checking.@Nullable Varied varied, Instance instance) {
        return new Place(varied, instance, ResultKeys.target(kind, instance.size(), instance.workload()));
    }

    private static Hash key(Place place, Config config) {
        try {
            return ResultKeys.variant(place.key(), variant(place, config));
        } catch (UnlaunchableException e) {
            return place.key();
        }
    }

    private static Checking.OtherSize otherSize(Place place, List<Candidate> candidates) {
        List<Job.Entry> entries = new ArrayList<>();
        Map<Long, String> unlaunchable = new HashMap<>();
        for (Candidate candidate : candidates) {
            try {
                entries.add(new Job.Entry(
                        candidate.index(), variant(place, candidate.variant().config())));
            } catch (UnlaunchableException e) {
                unlaunchable.put(candidate.index(), Problem.rootCause(e));
            }
        }
        return new Checking.OtherSize(
                place.instance().size(), place.varied(), place.instance().workload(), entries, unlaunchable);
    }

    private static Variant variant(Place place, Config config) throws UnlaunchableException {
        return place.instance().variant(place.instance().space().indexOf(config).orElseThrow());
    }
}
