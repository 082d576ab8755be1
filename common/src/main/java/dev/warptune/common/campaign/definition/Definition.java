package dev.warptune.common.campaign.definition;

import dev.warptune.common.campaign.Remarks;
import dev.warptune.common.campaign.python.PythonArrays;
import dev.warptune.common.config.Config;
import dev.warptune.common.expression.Expression;
import dev.warptune.common.space.Constraint;
import dev.warptune.common.workload.Kernel;
import dev.warptune.common.workload.Language;
import dev.warptune.common.workload.Placeholders;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A campaign as written, with its files found and its expressions compiled, but not yet evaluated at any size.
 *
 * @param sizeRules the sizes as the file writes them, whatever the command line says
 * @param reference null unless the file names a separate one
 * @param bytes null unless the file says how much memory one run moves
 * @param outlines gives what a top-level key says, without its layout
 * @param places gives {@code file:line} for a top-level key
 */
public record Definition(
        String name,
        String description,
        Vocabulary vocabulary,
        List<Dimension> sizeRules,
        List<Config> sizes,
        List<Dimension> parameters,
        List<Constraint> constraints,
        Program program,
        @Nullable Program reference,
        Optional<PythonArrays> python,
        Signature signature,
        Baseline baseline,
        Map<String, Expression> metrics,
        @Nullable Formula bytes,
        Settings settings,
        Verification verification,
        UnaryOperator<String> outlines,
        UnaryOperator<String> places,
        Remarks remarks) {

    /**
     * A kernel and how to launch it.
     *
     * @param compiledIn the parameters that can change its machine code
     * @param outputs the names of those that it must write
     */
    public record Program(
            Language language, Kernel kernel, List<StepRule> steps, Set<String> compiledIn, List<String> outputs) {
        public Stream<Formula> formulas() {
            return steps.stream().flatMap(StepRule::formulas);
        }

        /** The kernel with the sizes written into its options. */
        public Kernel at(Config size) {
            return kernel.withOptions(Placeholders.fill(kernel.options(), size));
        }
    }
}
