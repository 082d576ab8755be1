package dev.warptune.common.recording;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.warptune.common.config.Value;
import dev.warptune.common.content.Hash;
import dev.warptune.common.json.Json;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.problem.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Reads a recording one entry at a time. */
final class RecordingReader {
    /** Kernel Tuner's time, in milliseconds, for a variant that failed. */
    private static final double FAILED_MS = 1e20;

    private final Path file;
    private final Map<List<Value>, Outcome> outcomes = new HashMap<>();
    private final List<String> parameters = new ArrayList<>();
    private final Set<String> targets = new LinkedHashSet<>();
    private String device = "";
    private @Nullable String arch;
    private int line = 1;

    RecordingReader(Path file) {
        this.file = file;
    }

    Recording read() {
        try (InputStream raw = Files.newInputStream(file);
                InputStream again = Files.newInputStream(file);
                JsonParser json =
                        Json.mapper().createParser(file.toString().endsWith(".gz") ? new GZIPInputStream(raw) : raw)) {
            // Python writes NaN and Infinity.
            json.enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS.mappedFeature());
            if (json.nextToken() == JsonToken.START_ARRAY) {
                readResults(json);
            } else {
                readCache(json);
            }
            if (outcomes.isEmpty()) {
                throw mistake(
                        "it holds no results; a recording is a Kernel Tuner cache, or the JSON of `warptune export`"
                                + " or `warptune results`");
            }
            String name = device.isBlank()
                    ? String.valueOf(file.getFileName()).replaceFirst("(\\.json)?(\\.gz)?$", "")
                    : device;
            return new Recording(
                    name, arch == null ? Architectures.of(name) : arch, Hash.of(again), parameters, outcomes);
        } catch (JsonProcessingException e) {
            JsonLocation place = e.getLocation();
            line = place == null ? line : place.getLineNr();
            throw mistake(e.getOriginalMessage());
        } catch (NoSuchFileException e) {
            throw Problem.badInput(file + ": there is no such file");
        } catch (IOException | IllegalArgumentException e) {
            throw mistake(Problem.rootCause(e));
        }
    }

    private void readCache(JsonParser json) throws IOException {
        while (json.nextToken() == JsonToken.FIELD_NAME) {
            String key = json.currentName();
            json.nextToken();
            switch (key) {
                case "device_name" -> device = json.getValueAsString("");
                case "tune_params_keys" -> tree(json).forEach(name -> parameters.add(name.asText()));
                case "cache" -> {
                    if (parameters.isEmpty()) {
                        throw mistake("tune_params_keys must come before cache");
                    }
                    while (json.nextToken() == JsonToken.FIELD_NAME) {
                        json.nextToken();
                        JsonNode entry = tree(json);
                        outcomes.put(values(entry), cached(entry.path("time")));
                    }
                }
                case "targets" -> readExport(json);
                default -> json.skipChildren();
            }
        }
    }

    private void readExport(JsonParser json) throws IOException {
        while (json.nextToken() == JsonToken.START_OBJECT) {
            if (!outcomes.isEmpty()) {
                throw mistake("it holds several devices or sizes; export one with --device and --size");
            }
            while (json.nextToken() == JsonToken.FIELD_NAME) {
                String key = json.currentName();
                json.nextToken();
                switch (key) {
                    case "device" -> device = json.getValueAsString("");
                    case "arch" -> arch = json.getValueAsString();
                    case "results" -> {
                        while (json.nextToken() == JsonToken.START_OBJECT) {
                            readRow(tree(json));
                        }
                    }
                    default -> json.skipChildren();
                }
            }
        }
    }

    private void readResults(JsonParser json) throws IOException {
        while (json.nextToken() == JsonToken.START_OBJECT) {
            JsonNode row = tree(json);
            device = row.path("device").asText();
            arch = row.path("arch").textValue();
            if (targets.add(device + " " + row.path("size")) && targets.size() > 1) {
                throw mistake("it holds several devices or sizes, " + targets + "; write one with --device and --size");
            }
            readRow(row);
        }
    }

    private void readRow(JsonNode row) {
        if (parameters.isEmpty()) {
            row.path("config").fieldNames().forEachRemaining(parameters::add);
        }
        Status status = Json.mapper().convertValue(row.required("status"), Status.class);
        outcomes.put(
                values(row.path("config")),
                status == Status.PASSED
                        ? Outcome.Passed.timed(List.of(row.path("time_us").asDouble()))
                        : failed(status, row.path("message").asText("")));
    }

    private static Outcome cached(JsonNode time) {
        if (time.isNumber() && time.asDouble() > 0 && time.asDouble() < FAILED_MS) {
            return Outcome.Passed.timed(List.of(time.asDouble() * 1000));
        }
        Status status = time.asText().startsWith("Compilation") ? Status.COMPILE_ERROR : Status.LAUNCH_ERROR;
        return failed(status, "recorded as failed" + (time.isTextual() ? ": " + time.asText() : ""));
    }

    private static Outcome failed(Status status, String message) {
        return new Outcome.Failed(
                status, status == Status.COMPILE_ERROR ? Outcome.Phase.COMPILE : Outcome.Phase.RUN, message);
    }

    private List<Value> values(JsonNode entry) {
        return parameters.stream()
                .map(name -> {
                    if (!entry.has(name)) {
                        throw mistake("this entry has no value for " + name);
                    }
                    return Value.fromJson(entry.get(name));
                })
                .toList();
    }

    private JsonNode tree(JsonParser json) throws IOException {
        line = json.currentTokenLocation().getLineNr();
        return json.readValueAsTree();
    }

    private Problem mistake(String cause) {
        return Problem.badInput(file + ":" + line + ": " + cause);
    }
}
