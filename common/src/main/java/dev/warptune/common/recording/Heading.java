package dev.warptune.common.recording;

import com.fasterxml.jackson.databind.JsonNode;
import dev.warptune.common.config.Config;
import dev.warptune.common.json.Json;

/**
 * What a file says of all its results. Text is empty where it says nothing.
 *
 * @param name of the campaign, in a file that warptune wrote
 * @param objective what its tuner searched for
 * @param replayed whether warptune wrote it from replayed results
 */
public record Heading(
        String name, String kernel, String device, String arch, Config size, String objective, boolean replayed) {
    /** The key under which warptune writes what a format has no place for. */
    public static final String EXTRAS = "warptune";

    static Heading of(String kernel, String device, Config size, String objective, JsonNode extras) {
        return new Heading(
                extras.path("name").asText(""),
                extras.path("kernel").asText(kernel),
                device.strip(),
                extras.path("arch").asText(""),
                extras.path("size").isObject() ? Json.mapper().convertValue(extras.get("size"), Config.class) : size,
                objective,
                extras.path("replayed").asBoolean());
    }
}
