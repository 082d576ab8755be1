package dev.warptune.common.campaign.t1;

import dev.warptune.common.campaign.Instance;
import dev.warptune.common.campaign.definition.Definition;
import dev.warptune.common.campaign.definition.EvaluationBudget;
import dev.warptune.common.campaign.document.Entry;
import dev.warptune.common.campaign.document.Mapping;
import dev.warptune.common.campaign.files.FileTree;
import dev.warptune.common.campaign.yaml.CampaignFile;
import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.space.Parameter;
import dev.warptune.common.space.Space;
import dev.warptune.common.workload.Language;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads T1, the format in which Kernel Tuner, KTT and BAT share tuning problems, by restating it as a campaign file.
 * Every entry keeps its line and its T1 name, so the campaign's own checks point into the T1 file.
 */
public final class T1File {
    private static final int MAX_NAME_CHARS = 64;

    private enum Type {
        INT,
        UINT,
        FLOAT,
        DOUBLE,
        BOOL,
        STRING;

        boolean holds(Value value) {
            return switch (this) {
                case INT -> value instanceof Value.Int;
                case UINT -> value instanceof Value.Int whole && whole.value() >= 0;
                case FLOAT, DOUBLE -> value instanceof Value.Int || value instanceof Value.Real;
                case BOOL -> value instanceof Value.Bool;
                case STRING -> value instanceof Value.Word;
            };
        }
    }

    private final String shownAs;
    private final Path file;
    private final FileTree tree;
    private final Entry root;
    private final T1Notes notes = new T1Notes();
    private final Map<String, Mapping> parameters = new LinkedHashMap<>();
    private final Map<String, Entry> campaign = new LinkedHashMap<>();

    public T1File(String shownAs, Path file, FileTree tree, Entry root) {
        this.shownAs = shownAs;
        this.file = file;
        this.tree = tree;
        this.root = root;
    }

    public static boolean is(Entry root) {
        return !root.isText()
                && !root.isList()
                && Stream.of("ConfigurationSpace", "KernelSpecification").anyMatch(root.entries()::containsKey);
    }

    public Definition read(List<String> sizes) {
        if (!sizes.isEmpty()) {
            throw Problem.badInput("--size: " + shownAs + " is a T1 file, which has no named sizes; edit the file");
        }
        Mapping top = notes.fields(
                root, "General", "ConfigurationSpace", "KernelSpecification", "Search", "Budget", "BenchmarkConfig");
        campaign.put("name", root.as(name(top)));
        T1Names names = restateSpace(top);

        withoutKernel();
        Space space = new Instance(define(Language.USUAL), Config.EMPTY, new EvaluationBudget()).space();
        space.parameters().forEach(this::checkType);
        T1Search.baseline(parameters, space, notes)
                .ifPresent(values -> campaign.put(
                        "baseline", campaign.getOrDefault("parameters", root).as(values)));
        T1Search.read(top, space, notes).ifPresent(search -> campaign.put("search", search));

        Optional<Entry> kernel = top.find("KernelSpecification");
        Language language = kernel.map(entry -> T1Kernel.language(entry, notes)).orElse(Language.USUAL);
        Map<String, Entry> withoutKernel = new LinkedHashMap<>(campaign);
        try {
            kernel.ifPresentOrElse(
                    entry -> campaign.putAll(
                            T1Kernel.restate(entry, language, names, tree, FileTree.folderOf(file), notes)),
                    () -> notes.obstacle(root, "there is no KernelSpecification"));
            noteUnused(top, names);
            if (notes.runnable()) {
                return define(language);
            }
        } catch (Problem mistake) {
            // A mistake in the kernel is fatal only for runnable CUDA; other files can still be counted and replayed.
            if (notes.runnable() && language == Language.USUAL) {
                throw mistake;
            }
            notes.obstacle(mistake);
            noteUnused(top, names);
        }
        campaign.clear();
        campaign.putAll(withoutKernel);
        return define(Language.USUAL);
    }

    private void noteUnused(Mapping top, T1Names names) {
        top.entries("BenchmarkConfig").forEach((name, constant) -> {
            if (!names.used(name)) {
                notes.idle(constant);
            }
        });
    }

    private Definition define(Language language) {
        return CampaignFile.restated(
                shownAs, root.as(campaign), tree, FileTree.folderOf(file), notes.remarks(shownAs), language);
    }

    /** Sets a dummy kernel, enough to count and replay. The T1 file serves as its source, which is never compiled. */
    private void withoutKernel() {
        campaign.put(
                "kernel",
                root.as(new TreeMap<>(
                        Map.of("source", root.as(FileTree.fileName(file)), "function", root.as("absent")))));
        campaign.put("launch", root.as(new TreeMap<>(Map.of("block", root.as("1"), "grid", root.as("1")))));
        campaign.put("arguments", root.as(List.of()));
    }

    private String name(Mapping top) {
        String wanted = top.find("General")
                .flatMap(general ->
                        notes.fields(general, "BenchmarkName", "FormatVersion").find("BenchmarkName"))
                .map(Entry::text)
                .filter(text -> !text.isEmpty())
                .orElse(FileTree.fileName(file).replaceFirst("(?i)(\\.t1)?\\.json$", ""));
        String name = Normalizer.normalize(wanted, Normalizer.Form.NFC)
                .replaceAll("[^\\p{L}\\p{M}\\p{N}_.+-]+", "-")
                .replaceAll("^[^\\p{L}\\p{N}_]+|-$", "");
        return name.isEmpty()
                ? "t1"
                : name.codePoints()
                        .limit(MAX_NAME_CHARS)
                        .mapToObj(Character::toString)
                        .collect(Collectors.joining());
    }

    private T1Names restateSpace(Mapping top) {
        Mapping space = notes.fields(top.require("ConfigurationSpace"), "TuningParameters", "Conditions");
        Entry list = space.require("TuningParameters");
        top.find("BenchmarkConfig").ifPresent(CampaignFile::requireFew);
        Map<String, Entry> values = new LinkedHashMap<>();
        for (Entry item : list.items()) {
            Entry name = item.entries().get("Name");
            Mapping parameter = notes.fields(
                    name == null ? item : item.labelled("TuningParameters." + name.text()),
                    "Name",
                    "Type",
                    "Values",
                    "Default");
            String key = parameter.require("Name").text();
            if (parameters.put(key, parameter) != null) {
                throw parameter.require("Name").mistake("the name " + Entry.quote(key) + " is used twice");
            }
            values.put(key, parameter.require("Values"));
        }
        Map<String, Entry> constants = new LinkedHashMap<>(top.entries("BenchmarkConfig"));
        Optional.ofNullable(top.entries("KernelSpecification").get("ProblemSize"))
                .filter(size -> !size.isBlank())
                .ifPresent(size -> constants.put("ProblemSize", size));
        T1Names names = new T1Names(values, constants);

        Map<String, Entry> restated = new LinkedHashMap<>(values);
        restated.replaceAll((name, written) -> written.isText() ? names.expression(written) : written);
        campaign.put("parameters", list.as(restated));
        // A condition's parameters are taken from its expression, since real files list them wrongly.
        space.find("Conditions")
                .ifPresent(conditions -> campaign.put(
                        "constraints",
                        conditions.as(conditions.items().stream()
                                .map(condition -> notes.fields(condition, "Expression", "Parameters")
                                        .require("Expression"))
                                .map(names::expression)
                                .toList())));
        return names;
    }

    private void checkType(Parameter parameter) {
        Objects.requireNonNull(parameters.get(parameter.name())).find("Type").ifPresent(written -> {
            boolean agrees = Stream.of(Type.values())
                    .filter(type -> type.name().equalsIgnoreCase(written.text()))
                    .anyMatch(type -> parameter.values().stream().allMatch(type::holds));
            if (!agrees) {
                notes.caveat(
                        written,
                        "the values are not all of the type " + Entry.quote(written.text())
                                + ", and are taken as they are written");
            }
        });
    }
}
