package dev.warptune.coordinator.exchange;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.statistics.Estimate;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/** T4 results, version 1.0.0, as Kernel Tuner and KTT both write them today. */
final class T4Format {
    private T4Format() {}

    private record Quantity(String name, Number value, String unit) {}

    static void write(Archive archive, OutputStream out) throws IOException {
        Section target = Interchange.only(archive, "a T4 file");
        try (JsonGenerator json = Interchange.generator(out)) {
            json.writeStartObject();
            json.writeStringField("schema_version", "1.0.0");
            json.writeObjectFieldStart("metadata");
            json.writeStringField("timeunit", "milliseconds");
            json.writeStringField("device", target.device());
            Interchange.extras(json, archive, target);
            json.writeEndObject();
            json.writeArrayFieldStart("results");
            for (Row row : target.results()) {
                write(row, json);
                json.writeRaw('\n');
            }
            json.writeEndArray();
            json.writeEndObject();
            json.writeRaw('\n');
        }
    }

    private static void write(Row row, JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writePOJOField("configuration", row.config());
        json.writeObjectFieldStart("times");
        Interchange.runs(json, "runtimes", row);
        json.writeEndObject();
        json.writeStringField("invalidity", invalidity(row.status()));
        json.writeNumberField("correctness", row.passed() ? 1 : 0);
        json.writePOJOField("objectives", List.of("time"));
        List<Quantity> measured = new ArrayList<>();
        Double time = row.timeUs();
        if (time == null) {
            Interchange.extras(json, row);
        } else {
            measured.add(new Quantity("time", Interchange.milliseconds(time), "ms"));
        }
        if (!row.energyUj().isEmpty()) {
            measured.add(new Quantity("energy", Estimate.location(row.energyUj()) / 1e6, "J"));
        }
        json.writePOJOField("measurements", measured);
        json.writeEndObject();
    }

    private static String invalidity(Status status) {
        return switch (status) {
            case PASSED -> "correct";
            case WRONG_RESULT -> "correctness";
            case COMPILE_ERROR -> "compile";
            case LAUNCH_ERROR, CRASHED -> "runtime";
            case TIMED_OUT -> "timeout";
        };
    }
}
