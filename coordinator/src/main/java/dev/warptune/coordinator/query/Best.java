package dev.warptune.coordinator.query;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warptune.common.config.Config;
import dev.warptune.common.outcome.Status;
import dev.warptune.coordinator.history.Pick;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The config to use.
 *
 * @param campaign the id of the run that found it
 * @param confirmed false while no final round has measured it again
 * @param match exact, nearest_size, same_arch or nearest_arch
 * @param fallback how the answer differs from the question, in words; null for an exact match
 * @param devices the config on each device that it was chosen for. The time above is from the one where it loses most.
 * @param checked the checks that the config has passed
 * @param unchecked the reason for each that could not be made
 * @param alternatives only in the answers for every size: the configs for untuned sizes that are nearest to this one.
 *     Use the first that such a size allows.
 * @param within null unless the sizes were asked to share configs
 * @param options the compiler's options that hold a parameter or size, which the config needs besides its macros
 */
public record Best(
        Config config,
        double timeUs,
        List<Double> intervalUs,
        Map<String, Double> metrics,
        String device,
        String arch,
        Config size,
        String match,
        String campaign,
        boolean confirmed,
        boolean replayed,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String importedFrom,
        List<Pick> ties,
        List<String> warnings,
        @Nullable String fallback,
        List<Cell> devices,
        double worstSlowdown,
        List<String> checked,
        Map<String, String> unchecked,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Alternative> alternatives,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Within within,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> options) {
    /** A coordinator of an earlier release gives no devices and no checks. */
    public Best {
        devices = Objects.requireNonNullElse(devices, List.of());
        options = Objects.requireNonNullElse(options, List.of());
        checked = Objects.requireNonNullElse(checked, List.of());
        unchecked = Objects.requireNonNullElse(unchecked, Map.of());
    }

    /** With no record of checks. */
    public Best(
            Config config,
            double timeUs,
            List<Double> intervalUs,
            Map<String, Double> metrics,
            String device,
            String arch,
            Config size,
            String match,
            String campaign,
            boolean confirmed,
            boolean replayed,
            @Nullable String importedFrom,
            List<Pick> ties,
            List<String> warnings,
            @Nullable String fallback,
            List<Cell> devices,
            double worstSlowdown) {
        this(
                config,
                timeUs,
                intervalUs,
                metrics,
                device,
                arch,
                size,
                match,
                campaign,
                confirmed,
                replayed,
                importedFrom,
                ties,
                warnings,
                fallback,
                devices,
                worstSlowdown,
                List.of(),
                Map.of(),
                null,
                null,
                List.of());
    }

    public Best with(List<Alternative> around) {
        return new Best(
                config,
                timeUs,
                intervalUs,
                metrics,
                device,
                arch,
                size,
                match,
                campaign,
                confirmed,
                replayed,
                importedFrom,
                ties,
                warnings,
                fallback,
                devices,
                worstSlowdown,
                checked,
                unchecked,
                around,
                within,
                options);
    }

    /** One device's own winner. */
    public Best(
            Config config,
            double timeUs,
            List<Double> intervalUs,
            Map<String, Double> metrics,
            String device,
            String arch,
            Config size,
            String match,
            String campaign,
            boolean confirmed,
            boolean replayed,
            @Nullable String importedFrom,
            List<Pick> ties,
            List<String> warnings) {
        this(
                config,
                timeUs,
                intervalUs,
                metrics,
                device,
                arch,
                size,
                match,
                campaign,
                confirmed,
                replayed,
                importedFrom,
                ties,
                warnings,
                null,
                List.of(new Cell(device, Status.PASSED, timeUs, 1.0, !confirmed)),
                1);
    }
}
