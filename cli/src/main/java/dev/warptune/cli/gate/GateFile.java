package dev.warptune.cli.gate;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.warptune.common.campaign.LocalCampaign;
import dev.warptune.common.campaign.Submission;
import dev.warptune.common.config.Config;
import dev.warptune.common.content.Hash;
import dev.warptune.common.json.Json;
import dev.warptune.common.problem.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What {@code gate --write} saves. It holds no time, date or path of the machine, so writing it again changes only the
 * lines where the source or a winner has changed.
 *
 * @param campaign the campaign file, one of {@code files}
 * @param sizes overrides as typed, such as {@code n=4096}
 */
public record GateFile(
        String format,
        int version,
        String campaign,
        List<String> sizes,
        List<Winner> winners,
        SortedMap<String, SavedFile> files) {
    private static final String FORMAT = "warptune gate";
    private static final int VERSION = 1;

    public GateFile {
        Objects.requireNonNull(campaign, "campaign is missing");
        Objects.requireNonNull(sizes, "sizes is missing");
        Objects.requireNonNull(winners, "winners is missing");
        Objects.requireNonNull(files, "files is missing");
    }

    public record Winner(String device, String arch, Config size, Config config) {
        public Winner {
            Objects.requireNonNull(device, "device is missing");
            Objects.requireNonNull(arch, "arch is missing");
            Objects.requireNonNull(size, "size is missing");
            Objects.requireNonNull(config, "config is missing");
        }
    }

    public static GateFile of(LocalCampaign read, List<Winner> winners) throws IOException {
        Submission submission = read.campaign().submission();
        SortedMap<String, SavedFile> files = new TreeMap<>();
        for (Map.Entry<String, Hash> file : submission.files().entrySet()) {
            files.put(file.getKey(), SavedFile.of(file.getKey(), file.getValue(), read.blobs()));
        }
        return new GateFile(FORMAT, VERSION, submission.file(), submission.sizes(), winners, files);
    }

    /** @throws Problem of the kind BAD_INPUT, whatever is wrong with the file */
    static GateFile read(Path file) {
        if (!Files.isRegularFile(file)) {
            throw Problem.badInput(file + ": there is no such file; `warptune gate CAMPAIGN --write FILE` makes one");
        }
        try (InputStream content = Files.newInputStream(file)) {
            JsonNode tree = Json.wary()
                    .reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readTree(content);
            if (!tree.path("format").asText().equals(FORMAT)
                    || tree.path("version").asInt() < 1) {
                throw Problem.badInput(file + ": this is not a file that `warptune gate --write` made");
            } else if (tree.path("version").asInt() > VERSION) {
                throw Problem.badInput(file + ": it has version " + tree.path("version") + ", and this warptune reads "
                        + VERSION + "; upgrade warptune");
            }
            return Json.wary().treeToValue(tree, GateFile.class);
        } catch (JsonProcessingException e) {
            throw damaged(file, place(e) + (e.getCause() == null ? Json.cause(e) : Problem.rootCause(e)));
        } catch (IOException e) {
            throw Problem.badInput("cannot read " + file + ": " + e);
        }
    }

    /** A slip such as {@code --write kernel.cu} must not overwrite that file. A damaged gate file may be replaced. */
    public static void requireReplaceable(Path file) throws IOException {
        if (!Files.isDirectory(file.toAbsolutePath().resolveSibling("."))) {
            throw Problem.badInput("cannot write " + file + ": there is no such folder");
        } else if (Files.exists(file) && !(Files.isRegularFile(file) && emptyOrOurs(file))) {
            throw Problem.badInput(file + " exists and is not a gate file; remove it, or name another");
        }
    }

    static Problem damaged(Path file, String cause) {
        return Problem.badInput(file + " is damaged: " + cause + "\nRestore it, or make it again with --write.");
    }

    public void write(OutputStream out) throws IOException {
        DefaultIndenter lines = new DefaultIndenter("  ", "\n");
        DefaultPrettyPrinter printer = new DefaultPrettyPrinter(
                        Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.AFTER))
                .withObjectIndenter(lines)
                .withArrayIndenter(lines);
        out.write(Json.mapper().writer(printer).writeValueAsBytes(this));
        out.write('\n');
    }

    private static boolean emptyOrOurs(Path file) throws IOException {
        try (InputStream content = Files.newInputStream(file)) {
            String start = new String(content.readNBytes(1024), StandardCharsets.UTF_8);
            return start.isEmpty() || start.contains('"' + FORMAT + '"');
        }
    }

    private static String place(JsonProcessingException mistake) {
        if (mistake instanceof JsonMappingException mapping
                && !mapping.getPath().isEmpty()) {
            return mapping.getPath().stream()
                    .map(step -> Objects.requireNonNullElse(step.getFieldName(), Integer.toString(step.getIndex())))
                    .collect(Collectors.joining("/", "at ", ", "));
        }
        JsonLocation location = mistake.getLocation();
        return location == null || location.getLineNr() < 1 ? "" : "at line " + location.getLineNr() + ", ";
    }
}
