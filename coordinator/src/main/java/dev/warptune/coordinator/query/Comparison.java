package dev.warptune.coordinator.query;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warptune.common.config.Config;
import dev.warptune.coordinator.history.Pick;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One campaign's devices side by side, at one size. A slowdown is a multiple of what a device's own best costs.
 *
 * @param sizes all that could be compared
 * @param transfer the slowdown of each row's best on each column's device; null where it failed or is missing
 * @param cells the same, with the reason for each null
 * @param portable null if no config has passed on every device
 */
public record Comparison(
        String name,
        String objective,
        Config size,
        List<Config> sizes,
        List<Device> devices,
        List<List<@Nullable Double>> transfer,
        List<List<Cell>> cells,
        @Nullable Shared portable,
        Cover cover,
        List<SlowCard> slowCards,
        List<String> warnings) {
    /** The default for {@code withinPercent}. */
    public static final double WITHIN_PERCENT = 5;

    /** The origin of the compared results. Origins are never mixed; the default is the first here that has results. */
    public enum Source {
        MEASURED,
        IMPORTED,
        REPLAYED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** @param withinPercent the slowdown that {@code cover} allows */
    public record Question(
            Selection selection,
            double withinPercent,
            @Nullable Source origin) {
        public Question {
            Within.requirePercent(withinPercent);
        }

        public static Question about(Selection selection) {
            return new Question(selection, WITHIN_PERCENT, null);
        }
    }

    /** @param campaign the id of the run that found its best */
    public record Device(
            String device,
            String arch,
            String driver,
            String campaign,
            boolean confirmed,
            boolean replayed,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String importedFrom,

            Pick best) {}

    /** A config, and the devices that it serves. */
    public record Shared(Config config, double worstSlowdown, List<Cell> devices) {}

    /**
     * The fewest configs that keep every device within a percentage of its best.
     *
     * @param fewest false if there were too many ways to try them all, so that fewer might do
     */
    public record Cover(double withinPercent, boolean fewest, List<Shared> configs) {}

    /**
     * @param slowdown against the other cards of its kind
     * @param direct whether it is judged on programs that others ran too, rather than on neighbouring variants
     */
    public record SlowCard(String device, String card, double slowdown, int comparisons, boolean direct) {}
}
