package dev.warptune.coordinator.exchange;

import dev.warptune.common.Internal;
import dev.warptune.common.config.Config;
import dev.warptune.common.outcome.FinalistCheck;
import dev.warptune.common.outcome.Status;
import dev.warptune.coordinator.history.Verdict;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Each target's best config that is not wrong at any size, for formats whose readers fall back between sizes. */
@Internal
public final class Portable {
    private final Archive archive;
    private final Function<Section, Optional<Config>> shared;
    private final Map<Config, Set<Config>> wrongAt = new HashMap<>();

    public record Winner(Config config, double timeUs) {}

    public Portable(Archive archive) {
        this(archive, target -> Optional.empty());
    }

    /** @param shared gives the config that a target shares with other sizes, which then comes before its winner */
    public Portable(Archive archive, Function<Section, Optional<Config>> shared) {
        this.shared = shared;
        this.archive = archive;
        for (Section target : archive.targets()) {
            Stream.ofNullable(target.verdict())
                    .flatMap(verdict -> verdict.wrongElsewhere().stream())
                    .forEach(wrong -> note(wrong.config(), wrong.size()));
            target.results().stream()
                    .filter(row -> row.status() == Status.WRONG_RESULT || row.status() == Status.CRASHED)
                    .forEach(row -> note(row.config(), target.size()));
        }
    }

    /** Empty if nothing passed, or every config that passed is wrong at another size. */
    public Optional<Winner> of(Section target) {
        Stream<Winner> picks = Stream.ofNullable(target.verdict())
                .flatMap(Verdict::picks)
                .map(pick -> new Winner(pick.config(), pick.timeUs()));
        Stream<Winner> others = target.results().stream()
                .filter(row -> row.passed() && target.verdict() != null)
                .map(row -> new Winner(row.config(), Objects.requireNonNull(row.timeUs())))
                .sorted(Comparator.comparingDouble(Winner::timeUs));
        Stream<Winner> preferred = shared.apply(target).stream()
                .flatMap(config -> target.results().stream()
                        .filter(row -> row.passed() && row.config().equals(config)))
                .map(row -> new Winner(row.config(), Objects.requireNonNull(row.timeUs())));
        return Stream.concat(preferred, Stream.concat(picks, others))
                .filter(each -> elsewhere(each.config(), target).isEmpty())
                .findFirst();
    }

    /** Leaves the stream open. */
    public void writeWisdom(OutputStream out) throws IOException {
        WisdomFormat.write(archive, this, out);
    }

    /** One warning for each target whose winner is not used. */
    public List<String> warnings() {
        return archive.targets().stream()
                .flatMap(target -> Stream.ofNullable(target.verdict())
                        .map(verdict -> verdict.best().config())
                        .flatMap(winner -> elsewhere(winner, target).stream()
                                .map(size -> "the winner on " + target.device() + " at " + target.size() + ", " + winner
                                        + ", is wrong at " + size + ", so "
                                        + of(target)
                                                .map(other -> other.config() + " takes its place")
                                                .orElse("it is left out"))))
                .toList();
    }

    /** How many targets get a config that has not passed the check at other sizes. */
    public long uncheckedAtOtherSizes() {
        return archive.targets().stream()
                .filter(target -> !target.size().values().isEmpty())
                .filter(target -> of(target)
                        .filter(given -> Objects.requireNonNull(target.verdict())
                                .picks()
                                .noneMatch(pick ->
                                        pick.config().equals(given.config()) && pick.passed(FinalistCheck.OTHER_SIZES)))
                        .isPresent())
                .count();
    }

    private Optional<Config> elsewhere(Config config, Section target) {
        return wrongAt.getOrDefault(config, Set.of()).stream()
                .filter(size -> !size.equals(target.size()))
                .findFirst();
    }

    private void note(Config config, Config size) {
        wrongAt.computeIfAbsent(config, absent -> new LinkedHashSet<>()).add(size);
    }
}
