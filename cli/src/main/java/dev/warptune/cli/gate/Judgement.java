package dev.warptune.cli.gate;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.warptune.common.config.Config;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The answer of {@code gate --against}.
 *
 * @param regressed whether any change fails the gate
 */
public record Judgement(double tolerancePercent, boolean regressed, List<Change> changes, List<String> warnings) {
    public enum Finding {
        SAME(false),
        FASTER(false),
        SLOWER(true),

        /** Today's winner does not give the saved outputs. */
        DIFFERENT(true),

        /** Nothing passes today, or today's winner cannot run on the saved inputs. */
        BROKEN(true),

        /** The arguments have changed, or the saved winner cannot run here. */
        INCOMPARABLE(true),

        /** The file has no winner at this size. */
        ADDED(false),

        /** The campaign no longer has this size. */
        ABSENT(false);

        private final boolean fails;

        Finding(boolean fails) {
            this.fails = fails;
        }

        public boolean fails() {
            return fails;
        }

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** @param timeUs as the gate measured it, in turns with the other side; null if it was not measured */
    public record Side(Config config, @Nullable Double timeUs) {}

    /**
     * @param ratio the time after, divided by the time before
     * @param ratioInterval the ratio's 95% interval; empty without a ratio
     * @param message why the change fails the gate; null if it does not
     */
    public record Change(
            String device,
            String arch,
            Config size,
            Finding finding,
            @Nullable Side before,
            @Nullable Side after,
            @Nullable Double ratio,
            List<Double> ratioInterval,
            @Nullable String message) {}
}
