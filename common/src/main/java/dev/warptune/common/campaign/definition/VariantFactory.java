package dev.warptune.common.campaign.definition;

import dev.warptune.common.campaign.UnlaunchableException;
import dev.warptune.common.config.Config;
import dev.warptune.common.expression.Bindings;
import dev.warptune.common.expression.Datum;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.Launch;
import dev.warptune.common.workload.StepLaunch;
import dev.warptune.common.workload.Variant;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/**
 * Works out the launches and numbers of a kernel's variants at one size.
 *
 * @param arguments what the signature gives for that size
 */
public record VariantFactory(Definition definition, Definition.Program program, Config size, List<Argument> arguments) {
    /** A driver queues about 1,000 launches before it makes the host wait, and all must be queued before the first starts. */
    static final int MAX_LAUNCHES = 256;

    public Variant variant(Config config, Bindings bindings) throws UnlaunchableException {
        List<StepLaunch> launches = new ArrayList<>();
        for (int step = 0; step < program.steps().size(); step++) {
            StepRule rule = program.steps().get(step);
            long times = rule.times(bindings);
            if (launches.size() + times > MAX_LAUNCHES) {
                throw new UnlaunchableException(
                        "steps: they come to more than the limit of " + MAX_LAUNCHES + " launches",
                        definition.places().apply("steps"));
            }
            for (long time = 0; time < times; time++) {
                DeferredFormulas deferral = enter(time, bindings);
                Launch launch = rule.launch().evaluate(bindings, deferral);
                List<BigDecimal> numbers =
                        new LaunchScope(definition.signature(), arguments, bindings, deferral).numbers(rule.used());
                launches.add(new StepLaunch(step, deferral.attach(launch, config, size), numbers));
            }
        }
        if (launches.isEmpty()) {
            throw new UnlaunchableException(
                    "steps: none runs, since each has a 'when' that is false or a 'repeat' of 0",
                    definition.places().apply("steps"));
        }
        for (String output : program.outputs()) {
            if (launches.stream()
                    .noneMatch(
                            launch -> program.steps().get(launch.step()).used().contains(output))) {
                throw new UnlaunchableException(
                        "steps: none of those that run takes the output " + output,
                        definition.places().apply("steps"));
            }
        }
        StepLaunch first = launches.get(0);
        return new Variant(
                config,
                first.launch(),
                first.scalars(),
                program.kernel().steps().isEmpty() ? List.of() : launches);
    }

    /** The first launch of each step that runs, with no regard to the arguments. */
    public List<Launch> firstLaunches(Bindings bindings) throws UnlaunchableException {
        List<Launch> launches = new ArrayList<>();
        for (StepRule rule : program.steps()) {
            if (rule.times(bindings) > 0) {
                launches.add(rule.launch().evaluate(bindings, enter(0, bindings)));
            }
        }
        return launches;
    }

    private DeferredFormulas enter(long time, Bindings bindings) {
        bindings.set(definition.vocabulary().stepSlot(), new Datum.Int(time));
        return new DeferredFormulas(definition.vocabulary(), time);
    }
}
