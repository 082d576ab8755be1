package dev.warptune.coordinator.advice;

import dev.warptune.common.Internal;
import dev.warptune.common.config.Config;
import dev.warptune.common.outcome.Findings;
import dev.warptune.common.workload.Fill;
import dev.warptune.common.workload.Workload;
import dev.warptune.coordinator.history.Pick;
import dev.warptune.coordinator.history.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Warnings about variants that are right as they were tuned, but that a check found unsafe in some other use. */
@Internal
public final class CheckWarnings {
    private CheckWarnings() {}

    public static List<String> of(Verdict verdict, Map<Config, Findings> findings, Workload workload) {
        List<String> warnings = new ArrayList<>();
        warning(
                        verdict,
                        findings,
                        found -> found.wrongAt() != null,
                        found -> {
                            Findings.WrongAt wrong = Objects.requireNonNull(found.wrongAt());
                            return "is wrong at " + wrong.size() + " (" + wrong.message()
                                    + "), so it is never given for a size"
                                    + " that was not tuned. Fix the kernel, or the reference if that is what is wrong there,"
                                    + " or add a constraint that rules out such sizes";
                        },
                        "is right there")
                .ifPresent(warnings::add);
        warning(
                        verdict,
                        findings,
                        found -> !found.needsContents().isEmpty(),
                        found -> "is right only thanks to what " + arrays(found.needsContents(), workload)
                                + " held before it ran,"
                                + " which the reference does not need and which no time includes. Remove the fill to"
                                + " reject such variants",
                        "does not need it")
                .ifPresent(warnings::add);
        return warnings;
    }

    /** Warns of the winner if it has the trait, and otherwise of the first tie that has it. */
    private static Optional<String> warning(
            Verdict verdict,
            Map<Config, Findings> findings,
            Predicate<Findings> trait,
            Function<Findings, String> words,
            String otherwise) {
        Predicate<Pick> has = pick ->
                Optional.ofNullable(findings.get(pick.config())).filter(trait).isPresent();
        Pick best = verdict.best();
        if (has.test(best)) {
            String instead = verdict.picks()
                    .filter(has.negate())
                    .findFirst()
                    .map(other -> String.format(
                            Locale.ROOT,
                            ". The best checked variant that %s is %s, which takes %.2fx the time",
                            otherwise,
                            other.config(),
                            other.timeUs() / best.timeUs()))
                    .orElse(". No variant was found that " + otherwise);
            return Optional.of("the best variant (" + best.config() + ") "
                    + words.apply(Objects.requireNonNull(findings.get(best.config()))) + instead);
        }
        return verdict.ties().stream()
                .filter(has)
                .findFirst()
                .map(tie -> "a tie (" + tie.config() + ") "
                        + words.apply(Objects.requireNonNull(findings.get(tie.config()))));
    }

    private static String arrays(List<String> names, Workload workload) {
        return workload.arrays()
                .filter(array -> names.contains(array.name()))
                .map(array -> array.name() + " (" + fill(array.fill()) + ")")
                .collect(Collectors.joining(" and "));
    }

    private static String fill(Fill fill) {
        if (fill instanceof Fill.Random one) {
            return "fill: " + one.min().stripTrailingZeros().toPlainString();
        }
        return fill instanceof Fill.Zeros
                ? "fill: zeros"
                : fill instanceof Fill.Index ? "fill: index" : "filled from its file";
    }
}
