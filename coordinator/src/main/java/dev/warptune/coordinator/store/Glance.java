package dev.warptune.coordinator.store;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.warptune.common.config.Value;
import dev.warptune.common.json.Json;
import dev.warptune.common.outcome.Resources;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.statistics.Estimate;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a {@link Result} that a table shows. They parse several times faster than a whole result, which matters
 * when a user waits for a hundred thousand rows.
 *
 * @param config the values as text
 * @param timeUs null unless it passed
 * @param message null if it passed
 */
public record Glance(
        long index,
        Map<String, String> config,
        Status status,
        @Nullable Double timeUs,
        @Nullable Double energyUj,
        @Nullable String message,
        @Nullable Resources resources,
        String card,
        boolean finalist,
        boolean throttled) {
    private static final ObjectReader RESOURCES = Json.mapper().readerFor(Resources.class);
    private static final ObjectReader STATUS = Json.mapper().readerFor(Status.class);

    static Glance at(byte[] result) {
        try (JsonParser json = Json.mapper().createParser(result)) {
            json.nextToken();
            Found found = new Found();
            found.read(json);
            return found.glance();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static final class Found {
        private long index;
        private final Map<String, String> config = new LinkedHashMap<>();
        private Status status = Status.PASSED;
        private final List<Double> samplesUs = new ArrayList<>();
        private final List<Double> energyUj = new ArrayList<>();
        private @Nullable Double finalUs;
        private @Nullable String message;
        private @Nullable Resources resources;
        private String card = "";
        private boolean throttled;

        /** A result, its outcome and its conditions share no key, so one loop reads all three. */
        void read(JsonParser json) throws IOException {
            for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
                json.nextToken();
                switch (key) {
                    case "outcome", "conditions" -> read(json);
                    case "index" -> index = json.getLongValue();
                    case "config" -> readConfig(json);
                    case "status" -> status = STATUS.readValue(json);
                    case "samples_us" -> readNumbers(json, samplesUs);
                    case "energy_uj" -> readNumbers(json, energyUj);
                    case "final_us" -> finalUs = json.getDoubleValue();
                    case "message" -> message = json.getText();
                    case "resources" -> resources = RESOURCES.readValue(json);
                    case "card" -> card = json.getText();
                    case "throttled" -> throttled = json.getBooleanValue();
                    default -> json.skipChildren();
                }
            }
        }

        Glance glance() {
            Double timeUs = finalUs == null ? location(samplesUs) : finalUs;
            return new Glance(
                    index,
                    config,
                    status,
                    timeUs,
                    location(energyUj),
                    message,
                    resources,
                    card,
                    finalUs != null,
                    throttled);
        }

        private void readConfig(JsonParser json) throws IOException {
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                boolean real = json.nextToken() == JsonToken.VALUE_NUMBER_FLOAT;
                config.put(name, real ? new Value.Real(json.getDoubleValue()).toString() : json.getText());
            }
        }

        private static void readNumbers(JsonParser json, List<Double> into) throws IOException {
            while (json.nextToken() != JsonToken.END_ARRAY) {
                into.add(json.getDoubleValue());
            }
        }

        private static @Nullable Double location(List<Double> samples) {
            return samples.isEmpty() ? null : Estimate.location(samples);
        }
    }
}
