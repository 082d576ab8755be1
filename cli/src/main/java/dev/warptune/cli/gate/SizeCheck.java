package dev.warptune.cli.gate;

import dev.warptune.cli.gate.Judgement.Change;
import dev.warptune.cli.gate.Judgement.Finding;
import dev.warptune.cli.gate.Judgement.Side;
import dev.warptune.common.campaign.Instance;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.statistics.Ratio;
import dev.warptune.common.workload.Limits;
import dev.warptune.common.workload.Timing;
import dev.warptune.common.workload.Variant;
import dev.warptune.common.workload.Workload;
import dev.warptune.coordinator.query.TargetStatus;
import dev.warptune.worker.pipeline.Interleaver;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Judges one size on one device, from the results of one or more final rounds. */
final class SizeCheck {
    private final TargetStatus target;
    private final SavedCampaign.Winner saved;
    private final Instance today;
    private final double tolerancePercent;
    private final Map<Variant, Pairing> pairings = new LinkedHashMap<>();
    private final Variant winner;
    private @Nullable Change failure;

    /** @param variants today's winner, and perhaps the saved config as today's campaign has it */
    SizeCheck(
            TargetStatus target,
            SavedCampaign.Winner saved,
            Instance today,
            List<Variant> variants,
            double tolerancePercent) {
        this.target = target;
        this.saved = saved;
        this.today = today;
        this.tolerancePercent = tolerancePercent;
        winner = variants.get(0);
        variants.forEach(variant -> pairings.put(variant, new Pairing(variant.config(), tolerancePercent)));
        Signatures.difference(saved.instance().workload(), today.workload())
                .ifPresent(why -> fail(Finding.INCOMPARABLE, why));
    }

    /** Whether another round could change the finding. */
    boolean open() {
        return failure == null && pairings.values().stream().noneMatch(Pairing::cleared);
    }

    /** Uses the saved inputs, right answers and tolerances, so that editing them cannot hide a change. */
    Interleaver.Round round(Limits limits) {
        Workload earlier = saved.instance().workload();
        return new Interleaver.Round(
                timed(earlier, earlier.reference()),
                saved.variant(),
                timed(today.workload(), null),
                List.copyOf(pairings.keySet()),
                limits);
    }

    void take(Interleaver.Result result) {
        Outcome.Failed reference = result.referenceFailure();
        if (reference != null) {
            fail(Finding.INCOMPARABLE, "the saved reference fails here: " + reference.message());
            return;
        }
        List<Outcome> outcomes = result.outcomes();
        if (outcomes.get(0) instanceof Outcome.Failed failed) {
            fail(Finding.INCOMPARABLE, "the saved winner fails here: " + failed.message());
        } else if (outcomes.get(1) instanceof Outcome.Failed failed) {
            boolean wrong = failed.status() == Status.WRONG_RESULT;
            fail(
                    wrong ? Finding.DIFFERENT : Finding.BROKEN,
                    (wrong ? "the outputs have changed: " : "today's winner fails on the saved inputs: ")
                            + failed.message());
        } else {
            List<Variant> variants = new ArrayList<>(pairings.keySet());
            for (int i = 0; i < variants.size(); i++) {
                if (outcomes.get(i + 1) instanceof Outcome.Passed passed) {
                    pairing(variants.get(i)).add((Outcome.Passed) outcomes.get(0), passed);
                } else {
                    pairings.remove(variants.get(i));
                }
            }
        }
    }

    /** The same comparison at each size of the saved {@code verify.also_at} where today's winner is a variant. */
    List<SizeCheck> atRequiredSizes() {
        return failure != null
                ? List.of()
                : saved.instance().otherSizes().required().stream()
                        .flatMap(earlier -> at(earlier).stream())
                        .toList();
    }

    /** @param other one of {@link #atRequiredSizes}, where only the outputs count */
    void failWith(SizeCheck other) {
        Change found = other.failure;
        if (failure == null && found != null) {
            fail(found.finding(), "at " + other.today.size() + " (verify.also_at), " + found.message());
        }
    }

    private Optional<SizeCheck> at(Instance earlier) {
        Optional<SavedCampaign.Winner> baseline = SavedCampaign.variant(
                        earlier, earlier.space().config(earlier.baseline()))
                .map(variant -> new SavedCampaign.Winner(saved.device(), saved.arch(), earlier, variant));
        return today.otherSizes()
                .instance(earlier.size())
                .flatMap(later -> SavedCampaign.variant(later, winner.config())
                        .flatMap(variant -> baseline.map(standard ->
                                new SizeCheck(target, standard, later, List.of(variant), tolerancePercent))));
    }

    Change conclude(Consumer<String> warnings) {
        if (failure != null) {
            return failure;
        }
        Pairing best = pairing(winner);
        // Among near-equal variants each search may pick another winner, which is no fault of the kernel.
        Pairing judged = pairings.values().stream()
                .filter(Pairing::cleared)
                .findFirst()
                .or(() -> pairings.values().stream()
                        .filter(pairing -> !pairing.slower())
                        .findFirst())
                .orElse(best);
        if (best.slower() && !judged.slower()) {
            warnings.accept(place() + ": today's search chose " + best.config() + ", which takes " + times(best)
                    + " as long as the saved winner. The saved config is still no slower, so it was judged instead");
        }
        if (judged.seemsSlower() && !judged.slower()) {
            warnings.accept(place() + " seems slower, but by too little to tell from the noise");
        }
        Ratio ratio = judged.ratio();
        return new Change(
                target.device(),
                target.arch(),
                target.size(),
                judged.slower() ? Finding.SLOWER : judged.faster() ? Finding.FASTER : Finding.SAME,
                new Side(saved.variant().config(), judged.savedUs()),
                new Side(judged.config(), judged.todayUs()),
                ratio.value(),
                List.of(ratio.low(), ratio.high()),
                judged.slower() ? "today's winner takes " + times(judged) + " as long as the saved one" : null);
    }

    private String place() {
        return (target.device() + " " + target.size()).strip();
    }

    private static String times(Pairing pairing) {
        return String.format(Locale.ROOT, "%.3fx", pairing.ratio().value());
    }

    private Pairing pairing(Variant variant) {
        return Objects.requireNonNull(pairings.get(variant));
    }

    private Workload timed(Workload workload, Workload.@Nullable Reference reference) {
        return new Workload(
                workload.language(),
                workload.kernel(),
                workload.arguments(),
                workload.constants(),
                reference,
                new Timing(today.workload().timing().cache(), false),
                workload.structs(),
                workload.generated());
    }

    private void fail(Finding finding, String message) {
        failure = new Change(
                target.device(),
                target.arch(),
                target.size(),
                finding,
                new Side(saved.variant().config(), null),
                new Side(winner.config(), null),
                null,
                List.of(),
                message);
    }
}
