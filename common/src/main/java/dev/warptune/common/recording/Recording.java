package dev.warptune.common.recording;

import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.content.Hash;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.problem.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One device's outcomes for the variants of one kernel at one size. */
public final class Recording {
    private final String file;
    private final boolean interrupted;
    private final String device;
    private final String arch;
    private final Hash content;
    private final List<String> parameters;
    private final Map<List<Value>, Outcome> outcomes;
    private final Map<List<String>, Map<List<Value>, Outcome>> byNames = new ConcurrentHashMap<>();

    /** @param outcomes by the values of the parameters, in order */
    Recording(
            String file,
            boolean interrupted,
            String device,
            String arch,
            Hash content,
            List<String> parameters,
            Map<List<Value>, Outcome> outcomes) {
        this.file = file;
        this.interrupted = interrupted;
        this.device = device;
        this.arch = arch;
        this.content = content;
        this.parameters = List.copyOf(parameters);
        this.outcomes = outcomes;
        byNames.put(this.parameters, outcomes);
    }

    /** Reads whatever {@code import} does, if it has one device and one size. */
    public static Recording read(Path path) {
        ResultsFile file = new ResultsFile(() -> Files.newInputStream(path), path.toString());
        List<String> parameters = new ArrayList<>();
        Map<List<Value>, Outcome> outcomes = new LinkedHashMap<>();
        file.forEach((config, outcome) -> {
            if (outcomes.isEmpty()) {
                parameters.addAll(config.values().keySet());
            }
            outcomes.put(List.copyOf(config.values().values()), outcome);
        });
        Heading heading = file.heading();
        String device =
                heading.device().isEmpty() ? Architectures.stem(String.valueOf(path.getFileName())) : heading.device();
        try (InputStream content = Files.newInputStream(path)) {
            String arch = heading.arch().isEmpty() ? Architectures.of(device) : heading.arch();
            return new Recording(
                    path.toString(), file.interrupted(), device, arch, Hash.of(content), parameters, outcomes);
        } catch (IOException e) {
            throw Problem.badInput(path + ": " + Problem.rootCause(e));
        }
    }

    /** The file's path as the user gave it, for messages. */
    public String file() {
        return file;
    }

    /** Whether it is a cache that was never closed, and so lacks the variants that its run did not reach. */
    public boolean interrupted() {
        return interrupted;
    }

    public String device() {
        return device;
    }

    public String arch() {
        return arch;
    }

    public Hash content() {
        return content;
    }

    public List<String> parameters() {
        return parameters;
    }

    /** By the values of the parameters, in order. */
    public Map<List<Value>, Outcome> outcomes() {
        return Collections.unmodifiableMap(outcomes);
    }

    /** @param config of some or all of the recording's parameters */
    public Outcome outcome(Config config) {
        return byNames.computeIfAbsent(List.copyOf(config.values().keySet()), this::indexBy)
                .getOrDefault(
                        List.copyOf(config.values().values()), absent("the recording does not have this variant"));
    }

    private Map<List<Value>, Outcome> indexBy(List<String> names) {
        Outcome ambiguous =
                absent("the recording has several such variants; its parameters are " + String.join(", ", parameters));
        int[] places = names.stream().mapToInt(parameters::indexOf).toArray();
        Map<List<Value>, Outcome> index = new HashMap<>();
        if (parameters.containsAll(names)) {
            outcomes.forEach((values, outcome) -> index.merge(
                    Arrays.stream(places).mapToObj(values::get).toList(), outcome, (one, other) -> ambiguous));
        }
        return index;
    }

    private static Outcome absent(String why) {
        return new Outcome.Failed(Status.LAUNCH_ERROR, Outcome.Phase.RUN, why);
    }
}
