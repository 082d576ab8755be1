package dev.warptune.cli.gate;

import dev.warptune.cli.gate.Judgement.Change;
import dev.warptune.cli.gate.Judgement.Finding;
import dev.warptune.cli.gate.Judgement.Side;
import dev.warptune.common.campaign.Campaign;
import dev.warptune.common.campaign.Instance;
import dev.warptune.common.config.Config;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.outcome.FinalistCheck;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.workload.Variant;
import dev.warptune.coordinator.history.Pick;
import dev.warptune.coordinator.history.TargetRecord;
import dev.warptune.coordinator.query.CampaignStatus;
import dev.warptune.coordinator.query.Queries;
import dev.warptune.coordinator.query.Selection;
import dev.warptune.coordinator.query.TargetStatus;
import dev.warptune.worker.pipeline.Interleaver;
import dev.warptune.worker.runner.DeviceFault;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges a campaign that has just been tuned against a saved one, a device at a time. */
public final class Gate {
    /** A size counts as slower only if it is slower in each of this many processes. */
    private static final int PROCESSES = 3;

    private final SavedCampaign saved;
    private final Campaign today;
    private final CampaignStatus tuned;
    private final double tolerancePercent;
    private final Set<Rejected> rejected = new HashSet<>();
    private final List<Change> changes = new ArrayList<>();
    private final Set<String> warnings = new LinkedHashSet<>();

    /** A saved config that has failed in today's run. */
    private record Rejected(String device, Config size, Config config) {}

    public Gate(SavedCampaign saved, Campaign today, CampaignStatus tuned, Queries queries, double tolerancePercent) {
        this.saved = saved;
        this.today = today;
        this.tuned = tuned;
        this.tolerancePercent = tolerancePercent;
        if (!saved.name().equals(today.name())) {
            warnings.add("the file was written for the campaign " + saved.name() + ", and this is " + today.name());
        }
        Set<Config> configs = new HashSet<>();
        saved.winners().forEach(winner -> configs.add(winner.variant().config()));
        if (tuned.targets().stream().anyMatch(target -> target.best() != null)) {
            queries.results(tuned.id(), new Selection(null, null, List.of()), row -> {
                if (row.status() != Status.PASSED && configs.contains(row.config())) {
                    rejected.add(new Rejected(row.device(), row.size(), row.config()));
                }
            });
        }
    }

    /** Why a target has no winner to save or to judge; empty if it has one. */
    public static Optional<String> noWinner(TargetStatus target) {
        return Optional.ofNullable(target.stop())
                .map(TargetRecord.Stop::message)
                .or(() -> Optional.of("no variant passed").filter(why -> target.best() == null));
    }

    public void judge(DeviceKind kind, Interleaver interleaver) throws DeviceFault, InterruptedException {
        List<TargetStatus> targets = tuned.targets().stream()
                .filter(target -> target.device().equals(kind.device()))
                .toList();
        Map<Config, SizeCheck> checks = new LinkedHashMap<>();
        for (TargetStatus target : targets) {
            Pick best = target.best();
            if (best != null && noWinner(target).isEmpty()) {
                saved.winner(kind, target.size())
                        .ifPresent(winner -> checks.put(target.size(), check(target, best, winner)));
            }
        }
        measure(checks.values(), interleaver);
        compareAtRequiredSizes(checks.values(), interleaver);
        for (TargetStatus target : targets) {
            SizeCheck check = checks.get(target.size());
            changes.add(check == null ? unchecked(kind, target) : check.conclude(warnings::add));
        }
        // With --size the user chose only some sizes, so the others are not reported as absent.
        if (today.submission().sizes().isEmpty()) {
            saved.sizes().stream()
                    .filter(size -> SavedCampaign.instance(today, size).isEmpty())
                    .forEach(size -> changes.add(untimed(kind, size, Finding.ABSENT, null, null)));
        }
    }

    /** @throws Problem if no size could be compared, since a gate that checked nothing must not pass */
    public Judgement judgement() {
        boolean regressed = changes.stream().anyMatch(change -> change.finding().fails());
        if (!regressed && changes.stream().allMatch(change -> change.ratio() == null)) {
            throw Problem.noAnswer("the file has none of the campaign's sizes, so nothing was compared. If they have"
                    + " changed for good, run the gate with --write.");
        }
        if (changes.stream().anyMatch(change -> change.finding() == Finding.ADDED)) {
            warnings.add("the sizes marked added are not in the file, and go unchecked until it is written again");
        }
        return new Judgement(tolerancePercent, regressed, List.copyOf(changes), List.copyOf(warnings));
    }

    private SizeCheck check(TargetStatus target, Pick best, SavedCampaign.Winner winner) {
        Instance instance = SavedCampaign.instance(today, target.size()).orElseThrow();
        Config config = winner.variant().config();
        String place = (target.device() + " " + target.size()).strip();
        Optional<Variant> kept = SavedCampaign.variant(instance, config);
        if (rejected.contains(new Rejected(target.device(), target.size(), config))) {
            warnings.add(place + ": the saved config " + config
                    + " fails with today's source; export the winners again if you ship it");
            kept = Optional.empty();
        }
        if (best.failed(FinalistCheck.OTHER_SIZES) || best.failed(FinalistCheck.INITIAL_CONTENTS)) {
            target.warnings().forEach(warning -> warnings.add(place + ": " + warning));
        }
        if (!winner.device().equals(target.device())) {
            warnings.add("the saved winners were tuned on " + winner.device() + ". They may not be the best on "
                    + target.device() + ", and then a slowdown can go unseen");
        }
        List<Variant> variants = Stream.concat(SavedCampaign.variant(instance, best.config()).stream(), kept.stream())
                .distinct()
                .toList();
        return new SizeCheck(target, winner, instance, variants, tolerancePercent);
    }

    private void measure(Collection<SizeCheck> checks, Interleaver interleaver)
            throws DeviceFault, InterruptedException {
        for (int process = 0; process < PROCESSES; process++) {
            hold(checks.stream().filter(SizeCheck::open).toList(), interleaver);
        }
    }

    /** Compares with the saved outputs at verify.also_at, since an edit may have changed today's reference too. */
    private void compareAtRequiredSizes(Collection<SizeCheck> checks, Interleaver interleaver)
            throws DeviceFault, InterruptedException {
        Map<SizeCheck, SizeCheck> owners = new LinkedHashMap<>();
        checks.forEach(check -> check.atRequiredSizes().forEach(other -> owners.put(other, check)));
        hold(owners.keySet().stream().filter(SizeCheck::open).toList(), interleaver);
        owners.forEach((other, check) -> check.failWith(other));
    }

    private void hold(List<SizeCheck> checks, Interleaver interleaver) throws DeviceFault, InterruptedException {
        if (checks.isEmpty()) {
            return;
        }
        List<Interleaver.Result> results = interleaver.hold(
                checks.stream().map(check -> check.round(today.limits())).toList());
        for (int i = 0; i < checks.size(); i++) {
            checks.get(i).take(results.get(i));
            warnings.addAll(results.get(i).warnings());
        }
    }

    private Change unchecked(DeviceKind kind, TargetStatus target) {
        String why = noWinner(target).orElse(null);
        return untimed(kind, target.size(), why == null ? Finding.ADDED : Finding.BROKEN, target.best(), why);
    }

    private Change untimed(DeviceKind kind, Config size, Finding finding, @Nullable Pick best, @Nullable String why) {
        return new Change(
                kind.device(),
                kind.arch(),
                size,
                finding,
                saved.winner(kind, size)
                        .map(winner -> new Side(winner.variant().config(), null))
                        .orElse(null),
                best == null ? null : new Side(best.config(), null),
                null,
                List.of(),
                why);
    }
}
