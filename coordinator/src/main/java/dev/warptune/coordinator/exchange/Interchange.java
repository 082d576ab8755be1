package dev.warptune.coordinator.exchange;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.warptune.common.config.Config;
import dev.warptune.common.json.Json;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.recording.Heading;
import dev.warptune.coordinator.history.Method;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** What the formats of other tuners have in common: one device, one size, milliseconds, and a key for our extras. */
final class Interchange {
    private Interchange() {}

    private record Extras(String name, String kernel, String arch, Config size, boolean replayed) {}

    private record Failure(Status status, String message) {}

    static Section only(Archive archive, String format) {
        if (archive.targets().size() > 1) {
            throw Problem.badInput(format + " holds one device at one size; choose with --arch, --device or --size:"
                    + archive.targets().stream()
                            .map(target ->
                                    "\n  " + (target.device() + " (" + target.arch() + ") " + target.size()).strip())
                            .collect(Collectors.joining()));
        }
        return archive.targets().get(0);
    }

    /** Writes ASCII, since Python opens files in the locale's encoding. Closing the generator keeps the stream open. */
    static JsonGenerator generator(OutputStream out) throws IOException {
        return Json.mapper()
                .createGenerator(out)
                .disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
                .disable(JsonGenerator.Feature.FLUSH_PASSED_TO_STREAM)
                .enable(JsonWriteFeature.ESCAPE_NON_ASCII.mappedFeature());
    }

    static String kernel(Archive archive, Section target) {
        Method method = target.method();
        return method == null || method.function().isEmpty() ? archive.name() : method.function();
    }

    static void extras(JsonGenerator json, Archive archive, Section target) throws IOException {
        json.writePOJOField(
                Heading.EXTRAS,
                new Extras(
                        archive.name(),
                        kernel(archive, target),
                        target.arch(),
                        target.size(),
                        target.kind().replayed()));
    }

    static void extras(JsonGenerator json, Row failed) throws IOException {
        json.writePOJOField(Heading.EXTRAS, new Failure(failed.status(), Objects.toString(failed.message(), "")));
    }

    /** Keeps every digit, and never gives an integer, which Kernel Tuner would read as a failure. */
    static BigDecimal milliseconds(double timeUs) {
        BigDecimal exact = BigDecimal.valueOf(timeUs).movePointLeft(3).stripTrailingZeros();
        return exact.setScale(Math.max(1, exact.scale()));
    }

    /** Writes the samples, or only the time if there are no samples or the time is from the final round. */
    static void runs(JsonGenerator json, String key, Row row) throws IOException {
        json.writeArrayFieldStart(key);
        Double time = row.timeUs();
        for (double run :
                time != null && (row.finalist() || row.samplesUs().isEmpty()) ? List.of(time) : row.samplesUs()) {
            json.writeNumber(milliseconds(run));
        }
        json.writeEndArray();
    }
}
