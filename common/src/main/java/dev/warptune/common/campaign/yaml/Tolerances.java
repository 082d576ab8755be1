package dev.warptune.common.campaign.yaml;

import dev.warptune.common.campaign.document.Entry;
import dev.warptune.common.campaign.document.Mapping;
import dev.warptune.common.campaign.document.Numbers;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.ElementType;
import java.util.Optional;

/** An output's tolerance: that of its argument, or else that of {@code verify}, or else the default for its type. */
final class Tolerances {
    private Tolerances() {}

    /**
     * The defaults allow for sums taken in another order, which is what most tuning parameters change. A worker replaces
     * the default atol with one that fits the right answer, where it can.
     */
    static Argument.Output output(ElementType type, Mapping argument, Optional<Mapping> verify) {
        double rtol = switch (type) {
            // A sum that is rounded to eight bits may land on the next value, an eighth or a quarter away.
            case FLOAT8_E4M3 -> 0.13;
            case FLOAT8_E5M2 -> 0.26;
            case BFLOAT16 -> 3e-2;
            case FLOAT16 -> 1e-2;
            case FLOAT32 -> 1e-4;
            case FLOAT64 -> 1e-9;
            default -> 0;
        };
        double atol = switch (type) {
            case FLOAT8_E4M3, FLOAT8_E5M2, BFLOAT16 -> 1e-2;
            case FLOAT16 -> 1e-3;
            case FLOAT32 -> 1e-6;
            case FLOAT64 -> 1e-12;
            default -> 0;
        };
        return new Argument.Output(
                given("rtol", argument, verify).orElse(rtol),
                given("atol", argument, verify).orElse(atol),
                atol > 0 && given("atol", argument, verify).isEmpty(),
                null);
    }

    private static Optional<Double> given(String key, Mapping argument, Optional<Mapping> verify) {
        return argument.find(key)
                .or(() -> verify.flatMap(section -> section.find(key)))
                .map(Tolerances::tolerance);
    }

    private static double tolerance(Entry entry) {
        return Numbers.parse(entry.text())
                .flatMap(datum -> Numbers.within(ElementType.FLOAT64, datum))
                .filter(number -> number.signum() >= 0)
                .orElseThrow(() -> entry.mistake(
                        "expected a number of at least 0, such as 1e-5, but found " + Entry.quote(entry.text())))
                .doubleValue();
    }
}
