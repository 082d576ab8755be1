package dev.warptune.coordinator.exchange;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.warptune.common.json.Json;
import dev.warptune.common.outcome.MachineCode;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.problem.Spelling;
import dev.warptune.common.recording.ResultsFile;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.zip.GZIPOutputStream;

/** The one place where a format is registered. Any of them may be gzipped. */
public final class Formats {
    /** The lossless format, which commands and the coordinator use between them. */
    public static final String OWN = "json";

    private static final SortedMap<String, Exporter> EXPORTERS = new TreeMap<>(Map.of(
            OWN,
            JsonFormat::write,
            "t4",
            T4Format::write,
            "kernel-tuner",
            CacheFormat::write,
            "wisdom",
            WisdomFormat::write));

    private Formats() {}

    @FunctionalInterface
    public interface Exporter {
        /** Leaves the stream open. */
        void write(Archive archive, OutputStream out) throws IOException;

        /** Closes the stream. */
        default void writeGzipped(Archive archive, OutputStream out) throws IOException {
            try (OutputStream gzip = new GZIPOutputStream(out, 1 << 16)) {
                write(archive, gzip);
            }
        }
    }

    /** Opens a file's content from the start on each call. */
    @FunctionalInterface
    public interface Source {
        InputStream open() throws IOException;
    }

    public static List<String> names() {
        return List.copyOf(EXPORTERS.keySet());
    }

    public static Exporter exporter(String name) {
        Exporter exporter = EXPORTERS.get(name.toLowerCase(Locale.ROOT));
        if (exporter == null) {
            throw Problem.badInput("there is no format '" + name + "'" + Spelling.advice(name, names()));
        }
        return exporter;
    }

    /** True if {@link #read} handles the file. Any other file goes to {@link Foreign}, which reports its errors. */
    public static boolean isOwn(Source file) {
        try (InputStream raw = file.open();
                JsonParser json = JsonFormat.parser(ResultsFile.unpacked(raw))) {
            // Accept NaN here, or an export with a NaN would go to Foreign, which keeps only the times.
            json.enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS.mappedFeature());
            return seek(json, Set.of(JsonFormat.MARK, "cache", "results")::contains)
                    .filter(JsonFormat.MARK::equals)
                    .isPresent();
        } catch (IOException unreadable) {
            return false;
        }
    }

    /**
     * Reads the format {@link #OWN}.
     *
     * @param shownAs the file's name in messages
     * @throws Problem that names the file, the place and the cause
     */
    public static Archive read(Source file, String shownAs) {
        Source plain = () -> ResultsFile.unpacked(file.open());
        try {
            Archive archive = JsonFormat.read(plain);
            archive.targets().forEach(Section::requireConsistent);
            archive.machineCode().forEach(MachineCode::unpack);
            return archive;
        } catch (NoSuchFileException e) {
            throw Problem.badInput(shownAs + ": there is no such file");
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            throw Problem.badInput(
                    shownAs + (at == null ? "" : ":" + at.getLineNr() + ":" + at.getColumnNr()) + ": " + cause(e));
        } catch (IOException | IllegalArgumentException | Problem e) {
            throw Problem.badInput(shownAs + ": " + cause(e));
        }
    }

    /** Stops at the first top-level key that is wanted. */
    static Optional<String> seek(JsonParser json, Predicate<String> wanted) throws IOException {
        if (json.nextToken() == JsonToken.START_OBJECT) {
            for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
                if (wanted.test(key)) {
                    return Optional.of(key);
                }
                json.nextToken();
                json.skipChildren();
            }
        }
        return Optional.empty();
    }

    private static String cause(Throwable failure) {
        Throwable inner = failure.getCause();
        if (failure instanceof EOFException || failure instanceof JsonEOFException) {
            return "it ends too soon";
        } else if (inner != null) {
            return cause(inner);
        } else if (failure instanceof NullPointerException) {
            return failure.getMessage() == null ? "a value is missing" : failure.getMessage() + " is missing";
        }
        return failure instanceof JsonProcessingException json ? Json.cause(json) : Problem.rootCause(failure);
    }
}
