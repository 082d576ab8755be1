package dev.warptune.common.campaign;

import dev.warptune.common.campaign.definition.Formula;
import dev.warptune.common.campaign.definition.LaunchRule;
import dev.warptune.common.campaign.definition.Signature;
import dev.warptune.common.config.Value;
import dev.warptune.common.expression.Bindings;
import dev.warptune.common.expression.Datum;
import dev.warptune.common.expression.Expression;
import dev.warptune.common.expression.ExpressionException;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.Deferred;
import dev.warptune.common.workload.Launch;
import dev.warptune.common.workload.StepLaunch;
import dev.warptune.common.workload.Variant;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * How much of a kernel a device holds at once: the values of {@code sm_count} and {@code blocks_per_sm}.
 *
 * @param blocksEach resident blocks per multiprocessor, given one variant's code, block size and shared memory
 */
public record Residency(long multiprocessors, long blocksEach) {
    public static final List<String> NAMES = List.of("sm_count", "blocks_per_sm");

    /** Evaluates the variant's {@link Deferred} expressions, which need these values from the device. */
    public Variant settle(Variant variant, List<Argument> arguments) throws UnlaunchableException {
        StepLaunch settled = settle(variant.launches().get(0), arguments);
        return new Variant(variant.config(), settled.launch(), settled.scalars());
    }

    /** @param sent a launch of the kernel that these values are for */
    public StepLaunch settle(StepLaunch sent, List<Argument> arguments) throws UnlaunchableException {
        Deferred deferred = sent.launch().deferred();
        if (deferred == null) {
            return sent;
        }
        Map<String, Value> values = new LinkedHashMap<>(deferred.names().values());
        values.putIfAbsent(NAMES.get(0), new Value.Int(multiprocessors));
        values.putIfAbsent(NAMES.get(1), new Value.Int(blocksEach));
        List<String> names = List.copyOf(values.keySet());
        Bindings bindings = new Bindings(names.size());
        values.forEach((name, value) -> bindings.set(names.indexOf(name), Datum.of(value)));

        List<BigDecimal> scalars = new ArrayList<>();
        for (Argument argument : arguments) {
            String text = deferred.arguments().get(argument.name());
            scalars.addAll(
                    text == null
                            ? sent.scalars().subList(scalars.size(), scalars.size() + argument.numbers())
                            : List.of(Signature.number(argument, formula(argument.name(), text, names), bindings)));
        }
        List<Formula> grid = deferred.grid().stream()
                .map(text -> formula("launch.grid", text, names))
                .toList();
        Launch launch = sent.launch();
        return new StepLaunch(
                sent.step(),
                launch.settled(grid.isEmpty() ? launch.grid() : LaunchRule.extent(grid, bindings)),
                scalars);
    }

    private static Formula formula(String label, String text, List<String> names) {
        try {
            return new Formula("", label, Expression.compile(text, names));
        } catch (ExpressionException e) {
            throw new IllegalArgumentException("the coordinator compiled " + text, e);
        }
    }
}
