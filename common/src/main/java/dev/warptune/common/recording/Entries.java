package dev.warptune.common.recording;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.json.Json;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Status;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What the entries of every format have in common. */
final class Entries {
    /** Kernel Tuner's time for a variant that failed. */
    private static final double FAILED = 1e20;

    private static final Pattern NUMBER = Pattern.compile("-?[0-9]{1,30}(\\.[0-9]{0,30})?([eE][+-]?[0-9]{1,3})?");

    private Entries() {}

    static Config config(List<String> parameters, JsonNode entry) {
        Map<String, Value> values = new LinkedHashMap<>();
        for (String name : parameters) {
            if (!entry.has(name)) {
                throw new IllegalArgumentException("this entry has no value for " + name);
            }
            values.put(name, value(entry.get(name)));
        }
        return new Config(values);
    }

    /** @param parameters the names that every entry must have; if empty, it is filled from this entry */
    static Config configLikeTheFirst(List<String> parameters, JsonNode values) {
        if (!values.isObject()) {
            throw new IllegalArgumentException("this entry has no configuration");
        } else if (parameters.isEmpty()) {
            values.fieldNames().forEachRemaining(parameters::add);
        }
        if (values.size() > parameters.size()) {
            throw new IllegalArgumentException(
                    "this entry has other parameters than the first, which has " + parameters);
        }
        return config(parameters, values);
    }

    /** A number, even if a script or a spreadsheet has put it in quotes. */
    static JsonNode unquoted(JsonNode node) {
        return node.isTextual() && NUMBER.matcher(node.asText().strip()).matches()
                ? DecimalNode.valueOf(new BigDecimal(node.asText().strip()))
                : node;
    }

    static boolean isTime(JsonNode time) {
        return time.isNumber() && time.asDouble() > 0 && time.asDouble() < FAILED;
    }

    /**
     * Moves the decimal point rather than multiplying, so that converting the unit loses no digit.
     *
     * @param exponent the unit is 10 to this power microseconds
     */
    static Outcome passed(JsonNode time, int exponent) {
        return Outcome.Passed.timed(
                List.of(time.decimalValue().scaleByPowerOfTen(exponent).doubleValue()));
    }

    /** @param word what the file has in place of a time, if anything */
    static Outcome failed(Status status, String word, JsonNode extras) {
        return failed(
                extras.has("status") ? Json.mapper().convertValue(extras.get("status"), Status.class) : status,
                extras.path("message").asText("recorded as failed" + (word.isEmpty() ? "" : ": " + word)));
    }

    static Outcome failed(Status status, String message) {
        return new Outcome.Failed(
                status, status == Status.COMPILE_ERROR ? Outcome.Phase.COMPILE : Outcome.Phase.RUN, message);
    }

    /** Python's tuples, its None and its unbounded numbers become words. */
    private static Value value(JsonNode node) {
        if (node.isNull()) {
            return new Value.Word("None");
        } else if (node.isContainerNode() || (node.isIntegralNumber() && !node.canConvertToLong())) {
            return new Value.Word(node.toString());
        }
        return node.isNumber() && !Double.isFinite(node.asDouble())
                ? new Value.Word(node.asText())
                : Value.fromJson(node);
    }
}
