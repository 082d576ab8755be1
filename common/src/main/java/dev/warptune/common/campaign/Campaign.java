package dev.warptune.common.campaign;

import dev.warptune.common.campaign.definition.Definition;
import dev.warptune.common.campaign.definition.Dimension;
import dev.warptune.common.campaign.definition.EvaluationBudget;
import dev.warptune.common.campaign.files.FileTree;
import dev.warptune.common.campaign.files.SubmittedTree;
import dev.warptune.common.campaign.python.PythonArrays;
import dev.warptune.common.campaign.yaml.CampaignFile;
import dev.warptune.common.config.Config;
import dev.warptune.common.content.Blobs;
import dev.warptune.common.content.Hash;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.syntax.Text;
import dev.warptune.common.workload.Language;
import dev.warptune.common.workload.Limits;
import dev.warptune.common.workload.Sanitize;
import dev.warptune.common.workload.Workload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A campaign that has been checked at every size. It is immutable. */
public final class Campaign {
    public static final String NAME_RULE = "use up to 64 letters, digits and _ . + -, with a letter or digit first";

    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_.+-]{0,63}");

    private final Definition definition;
    private final Submission submission;
    private final List<Hash> filesBySize;
    private final List<Instance> instances;

    /** @param submission asked for once every size has been evaluated, since the names of files may depend on sizes */
    Campaign(Definition definition, Supplier<Submission> submission, FileTree tree) {
        this.definition = definition;

        List<Instance> all = new ArrayList<>();
        EvaluationBudget evaluationBudget = new EvaluationBudget();
        long values = 0;
        long combinations = 0;
        for (Config size : definition.sizes()) {
            Instance instance = new Instance(definition, size, evaluationBudget);
            all.add(instance);
            // Evaluated here only so that a mistake in verify.also_at is reported now.
            instance.otherSizes().required(evaluationBudget);
            values += instance.space().parameters().stream()
                    .mapToLong(p -> p.values().size())
                    .sum();
            combinations += instance.space().combinations();
            if (values > Dimension.MAX_VALUES_IN_ALL || combinations < 0) {
                throw Problem.badInput(place("parameters") + ": over all sizes, the parameters are past the limit of "
                        + (combinations < 0 ? "2**63 - 1 combinations" : Dimension.MAX_VALUES_IN_ALL + " values"));
            }
        }
        instances = List.copyOf(all);
        if (definition.python().filter(PythonArrays::beginOptionalSizes).isPresent()) {
            // Small sizes go first, since they cost little of the limit.
            Stream.of(true, false)
                    .forEach(small ->
                            instances.forEach(instance -> instance.otherSizes().evaluateAwkward(small)));
        }
        this.submission = submission.get();
        filesBySize = tree.filesBySize();
    }

    /** Rebuilds a campaign with no file system. */
    public static Campaign of(Submission submission, Blobs blobs) {
        SubmittedTree tree = new SubmittedTree(submission, blobs);
        Definition definition = CampaignFile.read(submission.file(), tree.campaignFile(), tree, submission.sizes());
        return new Campaign(definition, () -> submission, tree);
    }

    public static boolean isName(String text) {
        return NAME.matcher(text).matches();
    }

    public String name() {
        return definition.name();
    }

    /** Empty when the file gives none. */
    public String description() {
        return definition.description();
    }

    public Language language() {
        return definition.program().language();
    }

    public Remarks remarks() {
        return definition.remarks();
    }

    /** Whether a real device can run it, as opposed to only a recording. */
    public boolean hasKernel() {
        return remarks().obstacles().isEmpty();
    }

    /** @throws Problem that says why a real device cannot run it */
    public void requireKernel() {
        if (!hasKernel()) {
            throw Problem.badInput(
                    String.join("\n", remarks().obstacles())
                            + "\nSo its kernel cannot be compiled or run. A recording can stand in for it: --device replay:FILE.");
        }
    }

    /** See {@link Workload#extraToolchain}. */
    public Optional<String> extraToolchain() {
        return instances.get(0).workload().extraToolchain();
    }

    /** @deprecated use {@link #extraToolchain} */
    @Deprecated
    public boolean needsNvcc() {
        return instances.get(0).workload().needsNvcc();
    }

    /** The parameters that are not named in the kernel's files, its options, the launch or any argument. */
    public List<String> unusedParameters() {
        Definition.Program program = definition.program();
        Set<Integer> evaluated = Stream.concat(
                        program.formulas(), definition.signature().scalarFormulas())
                .flatMap(formula -> formula.expression().slots().boxed())
                .collect(Collectors.toSet());
        return parameterNames().stream()
                .filter(name -> !program.compiledIn().contains(name)
                        && !evaluated.contains(definition.vocabulary().slot(name)))
                .toList();
    }

    /** Whether an array that is filled from this .npy file holds only zeros. */
    public boolean allZero(Hash npy) {
        return definition
                .signature()
                .files()
                .anyMatch(file -> file.allZero() && file.hash().equals(npy));
    }

    /** For the engine alone: its types may change in any release. */
    public Definition definition() {
        return definition;
    }

    public Submission submission() {
        return submission;
    }

    public List<String> parameterNames() {
        return definition.parameters().stream().map(Dimension::name).toList();
    }

    /** One instance for each combination of sizes: row by row, with the last size varying fastest. */
    public List<Instance> instances() {
        return instances;
    }

    public Search search() {
        return definition.settings().search();
    }

    public Limits limits() {
        return definition.settings().limits();
    }

    public Sanitize sanitize() {
        return language().dialect().takes("sanitize")
                ? definition.verification().sanitize()
                : Sanitize.OFF;
    }

    public Objective objective() {
        return definition.settings().objective();
    }

    /** A hash of all that can make a right variant wrong at any size: the code, the inputs and the verification. */
    public Hash source() {
        SortedMap<String, Hash> files = new TreeMap<>(submission.files());
        files.remove(submission.file());
        files.keySet().removeIf(name -> name.contains(PythonArrays.FOLDER + "/"));
        List<Hash> contents = new ArrayList<>(files.values());
        // Which sizes are tuned changes no result at any one of them.
        filesBySize.forEach(contents::remove);
        List<String> keys = new ArrayList<>(outlines("kernel", "arguments", "constants", "verify"));
        // Stored runs hold this hash, so a campaign without these keys must keep the one that it has.
        Stream.of("steps", "inputs").filter(this::has).forEach(key -> keys.addAll(outlines(key)));
        return Hash.ofValues(contents, keys);
    }

    /** Two campaigns with this hash in common have the same variants at any size, and rank them alike. */
    public Hash question() {
        return Hash.ofValues(
                source(),
                outlines("parameters", "constraints", "launch", "baseline", "metrics", "objective", "timing"));
    }

    private List<String> outlines(String... keys) {
        return Arrays.stream(keys).map(definition.outlines()).toList();
    }

    /** Whether the file has this top-level key. */
    public boolean has(String key) {
        return !place(key).equals(place(""));
    }

    /** {@code file:line} of the first step whose function a message names, or else of the arguments. */
    public String placeOfCall(String message) {
        Definition.Program program = definition.program();
        Set<String> words = Text.words(message);
        return IntStream.range(0, program.kernel().steps().size())
                .filter(step ->
                        words.contains(program.kernel().functions().get(step).replaceAll(" *<.*|^[\\w:]*:", "")))
                .mapToObj(step -> program.steps().get(step).place())
                .findFirst()
                .orElse(place("arguments"));
    }

    /** {@code file:line} of a top-level key, or the file alone if it lacks the key. */
    public String place(String key) {
        return definition.places().apply(key);
    }
}
