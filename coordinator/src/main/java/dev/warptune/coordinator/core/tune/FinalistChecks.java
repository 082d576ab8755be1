package dev.warptune.coordinator.core.tune;

import dev.warptune.common.config.Config;
import dev.warptune.common.message.Checking;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.outcome.FinalistCheck;
import dev.warptune.common.outcome.Findings;
import dev.warptune.common.outcome.OutsideCause;
import dev.warptune.common.workload.Sanitize;
import dev.warptune.common.workload.Workload;
import dev.warptune.coordinator.advice.CacheChoice;
import dev.warptune.coordinator.advice.CheckWarnings;
import dev.warptune.coordinator.history.Pick;
import dev.warptune.coordinator.history.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses which of a target's variants are checked, and keeps the findings. It checks the winner, its ties, and the
 * stand-ins: the best config for each awkward size that the winner cannot serve, and the best config that does not need
 * an output's initial contents.
 */
final class FinalistChecks {
    private static final int MOST_IN_A_JOB = 64;
    /** How far down the ranking a stand-in is looked for. The baseline is tried after these. */
    private static final int MOST_SEARCHED = 512;

    private final JobFactory jobFactory;
    private final ResultRecorder recorder;
    private final CheckJobs jobs;
    private final Map<Config, Findings> findings = new HashMap<>();
    /** The configs that were checked with the campaign's own setting of {@code sanitize}. */
    private final Set<Config> checkedInFull = new HashSet<>();

    private final Map<Long, Asked> awaited = new LinkedHashMap<>();
    private Sanitize askedWith = Sanitize.OFF;
    private @Nullable String givenUp;
    private List<String> warnings = List.of();

    private record Asked(Leaders.Leader leader, Candidate candidate) {}

    /** @param found the stand-in; null if there is none, or the variants in {@code next} must be checked first */
    private record Search(Leaders.@Nullable Leader found, List<Leaders.Leader> next, boolean oneFailed) {}

    FinalistChecks(JobFactory jobFactory, ResultRecorder recorder, DeviceKind kind) {
        this.jobFactory = jobFactory;
        this.recorder = recorder;
        jobs = new CheckJobs(kind, jobFactory.instance());
    }

    boolean waiting() {
        return !awaited.isEmpty();
    }

    boolean awaits(Candidate candidate) {
        Asked asked = awaited.get(candidate.index());
        return asked != null && asked.candidate().key().equals(candidate.key());
    }

    Checking checking(List<Candidate> candidates) {
        return jobs.checking(candidates, askedWith);
    }

    /** Returns up to one job's worth of the variants that are still unchecked, and marks them as awaited. */
    List<Candidate> askAbout(List<Leaders.Leader> variants) {
        return ask(variants.stream().filter(each -> !checkedInFull.contains(each.config())), jobFactory.sanitize());
    }

    /**
     * The next job's variants. Empty once {@code handedOut} and the stand-ins are all checked.
     *
     * @param ranking every variant that may be handed out, the best first
     */
    List<Candidate> askAbout(List<Leaders.Leader> handedOut, List<Leaders.Leader> ranking) {
        learnFromOtherSizes();
        List<Search> searches = searches(ranking);
        // The sanitizer is slow, so after a first failure a search uses it only on the stand-in that it finds.
        List<Candidate> inFull = askAbout(Stream.concat(
                        handedOut.stream(),
                        searches.stream()
                                .flatMap(search -> search.oneFailed() || search.found() != null
                                        ? Stream.ofNullable(search.found())
                                        : search.next().stream().limit(1)))
                .toList());
        return inFull.isEmpty()
                ? ask(searches.stream().flatMap(search -> search.next().stream()), Sanitize.OFF)
                : inFull;
    }

    /** Returns whether the findings reject the variant. Findings that are not awaited change nothing. */
    boolean heard(long index, Findings found, String card, boolean reused) {
        Asked asked = awaited.remove(index);
        if (asked == null) {
            return false;
        }
        findings.put(asked.leader().config(), found);
        if (found.wrongAt() != null) {
            recorder.wrongSizes().note(asked.leader().config(), found.wrongAt());
        }
        if (askedWith == jobFactory.sanitize()) {
            checkedInFull.add(asked.leader().config());
        }
        if (!reused && reusable(found)) {
            recorder.remember(asked.candidate(), asked.leader(), found, card);
        }
        if (found.rejection() != null) {
            recorder.reject(asked.leader(), found.rejection(), card, reused);
        }
        return found.rejection() != null;
    }

    /** Returns whether another target has found a checked variant wrong since the last call. */
    boolean learnFromOtherSizes() {
        Map<Config, Findings> changed = new HashMap<>();
        findings.forEach((config, found) -> wrongElsewhere(config)
                .filter(wrong -> found.wrongAt() == null && found.rejection() == null)
                .ifPresent(wrong -> changed.put(config, found.with(wrong))));
        findings.putAll(changed);
        return !changed.isEmpty();
    }

    private Optional<Findings.WrongAt> wrongElsewhere(Config config) {
        return recorder.wrongSizes().elsewhere(config, jobFactory.instance().size());
    }

    /** The next run tries again what compute-sanitizer could not check, and what a killed process may have caused. */
    private boolean reusable(Findings found) {
        return found.rejection() == null
                ? askedWith == Sanitize.OFF || found.whyUnsanitized().isEmpty()
                : OutsideCause.in(found.rejection().message()).isEmpty();
    }

    /** Why the findings fall short of {@code sanitize: true}, if they do. */
    Optional<String> shortfall(Findings found) {
        return found.whyUnsanitized().filter(why -> askedWith == Sanitize.REQUIRED);
    }

    /** Stops checking, and records the reason for the verdict. */
    void giveUp(String why) {
        givenUp = why;
        awaited.clear();
    }

    /** Adds the checks' findings to the verdict, and raises the warnings that follow from them. */
    Verdict annotate(FinalRound.Conclusion conclusion, List<Leaders.Leader> ranking) {
        Verdict timed = conclusion.verdict();
        Map<Config, Double> finalUs = new HashMap<>();
        conclusion.results().forEach(result -> finalUs.put(result.config(), result.finalUs()));
        Set<Config> picked = timed.picks().map(Pick::config).collect(Collectors.toSet());
        Function<Leaders.Leader, Pick> pick =
                leader -> withFindings(recorder.leaders().pick(leader, finalUs.get(leader.config())));
        Verdict verdict = new Verdict(
                withFindings(timed.best()),
                timed.cost(),
                timed.ties().stream().map(this::withFindings).toList(),
                timed.baseline() == null ? null : withFindings(timed.baseline()),
                timed.fasterThanBaseline(),
                timed.finalists(),
                timed.peakGbS(),
                ranking.stream()
                        .filter(each -> checkedInFull.contains(each.config()) && !picked.contains(each.config()))
                        .map(pick)
                        .toList(),
                ranking.stream()
                        .flatMap(each -> Stream.ofNullable(findings.get(each.config()))
                                .flatMap(found -> Stream.ofNullable(found.wrongAt()))
                                .map(wrong -> new Verdict.WrongElsewhere(each.config(), wrong.size())))
                        .toList());
        recorder.resultCounts().withdraw(warnings);
        Workload workload = jobFactory.instance().workload();
        warnings = Stream.concat(
                        CheckWarnings.of(verdict, findings, workload).stream(),
                        CacheChoice.warning(workload.timing().cache(), timed.best(), conclusion.finalists())
                                .filter(said -> jobFactory.racesOnTime())
                                .stream())
                .toList();
        warnings.forEach(recorder.resultCounts()::warn);
        return verdict;
    }

    private Pick withFindings(Pick pick) {
        List<FinalistCheck> inFinalRound =
                jobFactory.instance().workload().takesFreshInputs() ? List.of(FinalistCheck.FRESH_INPUTS) : List.of();
        return pick.with(
                checkedInFull.contains(pick.config())
                        ? Objects.requireNonNull(findings.get(pick.config()))
                        : Findings.only(inFinalRound, Objects.requireNonNullElse(givenUp, "it is not handed out")));
    }

    private List<Candidate> ask(Stream<Leaders.Leader> variants, Sanitize sanitize) {
        askedWith = sanitize;
        variants.distinct()
                .limit(givenUp == null ? MOST_IN_A_JOB : 0)
                .forEach(leader -> awaited.put(
                        leader.result().index(),
                        new Asked(leader, jobs.candidate(recorder.candidate(leader), sanitize))));
        return awaited.values().stream().map(Asked::candidate).toList();
    }

    private List<Search> searches(List<Leaders.Leader> ranking) {
        List<Search> searches = new ArrayList<>();
        CrashSuspects suspects = new CrashSuspects(findings);
        // A config that is already checked stays in the search, so that the search counts it as a failure.
        Predicate<Config> worthChecking =
                config -> findings.containsKey(config) || wrongElsewhere(config).isEmpty();
        searches.add(searchForOtherSizes(ranking, worthChecking, suspects));
        searches.add(
                search(ranking, config -> true, found -> found.needsContents().isEmpty()));
        jobs.fittingEachAwkwardSize()
                .forEach(fits -> searches.add(searchForOtherSizes(ranking, fits.and(worthChecking), suspects)));
        return searches;
    }

    /** Passes over variants that are likely to crash, but only once it has one that is right to fall back on. */
    private Search searchForOtherSizes(List<Leaders.Leader> ranking, Predicate<Config> fits, CrashSuspects suspects) {
        Predicate<Findings> right = found -> found.wrongAt() == null;
        if (!suspects.worthAvoiding()) {
            return search(ranking, fits, right);
        }
        List<Leaders.Leader> unchecked = new ArrayList<>();
        int failed = 0;
        for (Leaders.Leader leader : ranking) {
            if (!fits.test(leader.config())) {
                continue;
            }
            Findings found = findings.get(leader.config());
            if (found == null) {
                unchecked.add(leader);
            } else if (right.test(found)) {
                List<Leaders.Leader> next = failed < MOST_SEARCHED ? suspects.next(unchecked) : List.of();
                return new Search(next.isEmpty() ? leader : null, next, true);
            } else {
                failed++;
            }
        }
        return search(ranking, fits, right);
    }

    private Search search(List<Leaders.Leader> ranking, Predicate<Config> fits, Predicate<Findings> good) {
        List<Leaders.Leader> next = new ArrayList<>();
        int failed = 0;
        for (Leaders.Leader leader : ranking) {
            if (!fits.test(leader.config())
                    || (failed >= MOST_SEARCHED
                            && leader.result().index() != jobFactory.instance().baseline())) {
                continue;
            }
            Findings found = findings.get(leader.config());
            if (found != null && good.test(found)) {
                return new Search(next.isEmpty() ? leader : null, next, failed > 0);
            } else if (found != null) {
                failed++;
            } else if (next.add(leader) && next.size() > 2 * failed) {
                break;
            }
        }
        return new Search(null, next, failed > 0);
    }
}
