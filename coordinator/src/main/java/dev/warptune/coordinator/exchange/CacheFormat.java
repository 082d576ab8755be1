package dev.warptune.coordinator.exchange;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.NumberOutput;
import dev.warptune.common.config.Value;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.recording.Heading;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** A Kernel Tuner cache file, which Kernel Tuner can simulate from or resume. */
final class CacheFormat {
    /** Kernel Tuner needs these keys for a time limit and for T4 output. It too writes 0 for work not done. */
    private static final List<String> OVERHEADS =
            List.of("compile_time", "verification_time", "benchmark_time", "strategy_time", "framework_time");

    private CacheFormat() {}

    static void write(Archive archive, OutputStream out) throws IOException {
        Section target = Interchange.only(archive, "a Kernel Tuner cache");
        Map<String, Set<Value>> parameters = parameters(target);
        try (JsonGenerator json = Interchange.generator(out)) {
            json.writeStartObject();
            json.writeStringField("device_name", target.device());
            json.writeStringField("kernel_name", Interchange.kernel(archive, target));
            if (!target.size().values().isEmpty()) {
                json.writePOJOField("problem_size", target.size().values().values());
            }
            json.writePOJOField("tune_params_keys", parameters.keySet());
            json.writePOJOField("tune_params", parameters);
            json.writeStringField("objective", "time");
            Interchange.extras(json, archive, target);
            json.writeObjectFieldStart("cache");
            for (Row row : target.results()) {
                write(row, json);
            }
            // Kernel Tuner knows a closed cache by this ending, and cuts it off to add more.
            json.writeEndObject();
            json.writeRaw('\n');
            json.writeEndObject();
        }
    }

    private static Map<String, Set<Value>> parameters(Section target) {
        Map<String, Set<Value>> parameters = new LinkedHashMap<>();
        target.results()
                .forEach(row -> row.config()
                        .values()
                        .forEach((name, value) -> parameters
                                .computeIfAbsent(name, first -> new LinkedHashSet<>())
                                .add(value)));
        for (String name : parameters.keySet()) {
            if (OVERHEADS.contains(name)
                    || Set.of("time", "times", "__error__", Heading.EXTRAS).contains(name)) {
                throw Problem.badInput("a Kernel Tuner cache has its own use for the name of the parameter " + name
                        + "; --format t4 has none");
            }
        }
        return parameters;
    }

    private static void write(Row row, JsonGenerator json) throws IOException {
        json.writeObjectFieldStart(
                row.config().values().values().stream().map(CacheFormat::python).collect(Collectors.joining(",")));
        json.writeRaw('\n');
        for (Map.Entry<String, Value> parameter : row.config().values().entrySet()) {
            json.writePOJOField(parameter.getKey(), parameter.getValue());
        }
        Double time = row.timeUs();
        if (time == null) {
            String word = row.status() == Status.COMPILE_ERROR ? "CompilationFailedConfig" : "RuntimeFailedConfig";
            json.writeStringField("time", word);
            json.writeStringField("__error__", word);
            Interchange.extras(json, row);
        } else {
            json.writeNumberField("time", Interchange.milliseconds(time));
            Interchange.runs(json, "times", row);
        }
        for (String overhead : OVERHEADS) {
            json.writeNumberField(overhead, 0);
        }
        json.writeEndObject();
    }

    /** Formats the value as Python's {@code str} does, since Kernel Tuner looks entries up by that text. */
    private static String python(Value value) {
        if (value instanceof Value.Bool bool) {
            return bool.value() ? "True" : "False";
        } else if (value instanceof Value.Real real && real.value() != 0) {
            BigDecimal digits = new BigDecimal(NumberOutput.toString(real.value(), true)).stripTrailingZeros();
            int exponent = digits.precision() - digits.scale() - 1;
            return exponent >= -4 && exponent < 16
                    ? digits.setScale(Math.max(1, digits.scale())).toPlainString()
                    : String.format(
                            Locale.ROOT,
                            "%se%+03d",
                            digits.movePointLeft(exponent).toPlainString(),
                            exponent);
        }
        return value.toString();
    }
}
