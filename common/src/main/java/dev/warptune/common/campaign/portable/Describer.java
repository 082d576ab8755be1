package dev.warptune.common.campaign.portable;

import com.fasterxml.jackson.databind.node.IntNode;
import dev.warptune.common.campaign.Campaign;
import dev.warptune.common.campaign.Instance;
import dev.warptune.common.campaign.Residency;
import dev.warptune.common.campaign.definition.ArrayRule;
import dev.warptune.common.campaign.definition.Definition;
import dev.warptune.common.campaign.definition.Dimension;
import dev.warptune.common.campaign.definition.Formula;
import dev.warptune.common.campaign.definition.LaunchRule;
import dev.warptune.common.campaign.definition.ScratchRule;
import dev.warptune.common.campaign.definition.Signature;
import dev.warptune.common.campaign.definition.StepRule;
import dev.warptune.common.campaign.definition.TensorMapRule;
import dev.warptune.common.campaign.definition.TextureRule;
import dev.warptune.common.campaign.definition.ViewRule;
import dev.warptune.common.campaign.definition.Vocabulary;
import dev.warptune.common.campaign.portable.Operation.Term;
import dev.warptune.common.expression.Bindings;
import dev.warptune.common.expression.Expression;
import dev.warptune.common.expression.ExpressionException;
import dev.warptune.common.expression.JsonTree;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.Fill;
import dev.warptune.common.workload.Formal;
import dev.warptune.common.workload.Invocation;
import dev.warptune.common.workload.Placeholders;
import dev.warptune.common.workload.Workload;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Restates a campaign as an {@link Operation}, and refuses what an operation cannot say. */
public final class Describer {
    /** A larger table is the caller's data, and the store may not have kept it. */
    private static final long LARGEST_CONSTANT_BYTES = 8 << 20;

    private static final Term ZERO = new Term("0", IntNode.valueOf(0));

    private final Campaign campaign;
    private final Definition definition;
    private final List<String> sizes;
    /** In the order of the vocabulary's slots. */
    private final List<String> names;

    public Describer(Campaign campaign) {
        this.campaign = campaign;
        definition = campaign.definition();
        sizes = definition.sizeRules().stream().map(Dimension::name).toList();
        names = Stream.of(campaign.parameterNames(), sizes, Residency.NAMES, List.of(Vocabulary.STEP))
                .flatMap(List::stream)
                .distinct()
                .toList();
    }

    /** @throws Problem that names the argument which cannot be described */
    public Operation operation() {
        Workload workload = campaign.instances().get(0).workload();
        Map<String, Term> computed = new LinkedHashMap<>();
        for (Dimension size : definition.sizeRules()) {
            if (size.usesSizes() && size.items().size() == 1) {
                Bindings bindings = definition
                        .vocabulary()
                        .bindings(campaign.instances().get(0).size());
                bindings.evaluatedBy(() -> size.values(bindings))
                        .forEach(rule -> computed.put(size.name(), term(rule)));
            }
        }
        return new Operation(
                sizes,
                computed,
                definition.signature().argumentRules().stream().map(this::input).toList(),
                Invocation.Callee.allOf(workload.kernel()).stream()
                        .map(callee -> step(callee, workload))
                        .toList(),
                workload.kernel().host());
    }

    public AtSize at(Instance instance) {
        Bindings bindings = definition.vocabulary().bindings(instance.size());
        Map<String, Long> lengths = new LinkedHashMap<>();
        Map<String, AtSize.Contents> fills = new LinkedHashMap<>();
        Set<String> fixed = new TreeSet<>();
        definition.program().kernel().options().forEach(option -> fixed.addAll(Placeholders.names(option)));
        for (Signature.Rule rule : definition.signature().argumentRules()) {
            if (rule instanceof ArrayRule array && array.length().isEmpty()) {
                lengths.put(array.name(), array.evaluate(bindings).length());
                fixed.addAll(array.files().get(0).names());
            } else if (rule instanceof ScratchRule scratch) {
                contents(scratch.contents(), bindings, 1).ifPresent(fill -> fills.put(scratch.name(), fill));
            }
        }
        List<AtSize.Constant> constants = new ArrayList<>();
        for (ArrayRule rule : definition.signature().constantRules()) {
            Argument.Array written = rule.evaluate(bindings);
            lengths.put(rule.name(), written.length());
            rule.files().forEach(file -> fixed.addAll(file.names()));
            // It differs from what the file says if a Python function filled it.
            boolean kept =
                    instance.workload().constants().contains(written) && written.bytes() <= LARGEST_CONSTANT_BYTES;
            constants.add(new AtSize.Constant(
                    rule.name(),
                    rule.type(),
                    term(rule.length()),
                    kept ? contents(rule.contents(), bindings, written.length()).orElse(null) : null));
        }
        fixed.retainAll(sizes);
        return new AtSize(lengths, fills, constants, List.copyOf(fixed));
    }

    /** Whether the sizes decide if this step runs. */
    public boolean runsBySize(int step) {
        StepRule rule = definition.program().steps().get(step);
        return Stream.concat(rule.when().stream(), rule.repeat().stream())
                .flatMap(formula -> formula.expression().slots().mapToObj(names::get))
                .anyMatch(sizes::contains);
    }

    /** @param text over parameters and sizes */
    public Term condition(String text) {
        try {
            return term(Expression.compile(text, names));
        } catch (ExpressionException e) {
            throw Problem.badInput("a tuned file cannot restate the condition " + text + ": " + e.getMessage());
        }
    }

    /** Empty for random numbers, which stand for whatever an application has. */
    private Optional<AtSize.Contents> contents(ArrayRule.Contents rule, Bindings bindings, long length) {
        Fill fill = rule.at(bindings, length);
        if (fill instanceof Fill.File file) {
            return Optional.of(new AtSize.Contents(null, false, file.npy()));
        } else if (fill instanceof Fill.Index) {
            return Optional.of(new AtSize.Contents(null, true, null));
        }
        // One value is read as a range whose two bounds are the same formula.
        List<Expression> bounds = bindings.evaluatedBy(() -> rule.at(bindings, length));
        if (!(fill instanceof Fill.Normal)
                && bounds.size() == 2
                && bounds.get(0).toString().equals(bounds.get(1).toString())) {
            return Optional.of(new AtSize.Contents(term(bounds.get(0)), false, null));
        }
        return fill instanceof Fill.Zeros ? Optional.of(new AtSize.Contents(ZERO, false, null)) : Optional.empty();
    }

    private Operation.Input input(Signature.Rule rule) {
        if (rule instanceof ArrayRule array) {
            return new Operation.Array(
                    rule.name(),
                    rule.type(),
                    term(array.length()),
                    array.output().isPresent());
        } else if (rule instanceof Signature.ScalarRule scalar) {
            return new Operation.Scalar(rule.name(), rule.type(), term(scalar.value()));
        } else if (rule instanceof ScratchRule scratch) {
            return new Operation.Scratch(
                    rule.name(),
                    rule.type(),
                    term(scratch.length()),
                    term(scratch.answer().flatMap(ArrayRule::length)));
        } else if (rule instanceof ViewRule view) {
            return new Operation.View(rule.name(), rule.type(), view.of(), term(view.offset()));
        } else if (rule instanceof TensorMapRule map) {
            return new Operation.TensorMap(
                    rule.name(),
                    rule.type(),
                    map.map().of(),
                    terms(map.shape()),
                    terms(map.strides()),
                    terms(map.box()),
                    term(map.swizzle()),
                    term(map.promotion()),
                    map.map().nanOutside(),
                    map.map().byPointer());
        } else if (rule instanceof TextureRule texture && texture.shape().isEmpty()) {
            Argument.Texture flat = texture.flat();
            return new Operation.Texture(
                    rule.name(),
                    rule.type(),
                    flat.of(),
                    flat.lanes(),
                    flat.edge().name().toLowerCase(Locale.ROOT),
                    flat.interpolates(),
                    flat.normalized(),
                    flat.readsFloats());
        }
        throw Problem.badInput(campaign.place("arguments") + ": a tuned file cannot hold '" + rule.name() + "', "
                + (rule instanceof TextureRule
                        ? "a texture with a 'shape', since it reads a copy that every call would have to make"
                        : "an array whose file depends on a parameter, since each config needs other contents"));
    }

    private Operation.Step step(Invocation.Callee callee, Workload workload) {
        StepRule rule = definition.program().steps().get(callee.step());
        LaunchRule launch = rule.launch();
        return new Operation.Step(
                callee.function(),
                callee.formals(workload).stream().map(Describer::parameter).toList(),
                term(rule.when()),
                term(rule.repeat()),
                terms(launch.grid()),
                terms(launch.block()),
                terms(launch.cluster()),
                term(launch.sharedBytes()),
                term(launch.cooperative()),
                term(launch.carveout()));
    }

    private static Operation.Parameter parameter(Formal formal) {
        Map<String, Integer> offsets = new LinkedHashMap<>();
        for (int field = 0; field < formal.arguments().size(); field++) {
            offsets.put(formal.arguments().get(field).name(), formal.offset(field));
        }
        return new Operation.Parameter(formal.bytes(), offsets);
    }

    private List<Term> terms(List<Formula> formulas) {
        return formulas.stream().map(this::term).toList();
    }

    private @Nullable Term term(Optional<Formula> formula) {
        return formula.map(this::term).orElse(null);
    }

    private Term term(Formula formula) {
        return term(formula.expression());
    }

    private Term term(Expression expression) {
        return new Term(expression.toString(), JsonTree.of(expression, names));
    }
}
