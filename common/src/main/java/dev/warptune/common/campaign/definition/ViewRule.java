package dev.warptune.common.campaign.definition;

import dev.warptune.common.campaign.UnlaunchableException;
import dev.warptune.common.expression.Bindings;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.ElementType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** @param offset in the elements of the array {@code of} */
public record ViewRule(String name, ElementType type, String of, Formula offset) implements Signature.Rule {
    @Override
    public Argument evaluate(Bindings sizes) {
        return new Argument.View(name, type, of);
    }

    @Override
    public Stream<Formula> formulas() {
        return Stream.of(offset);
    }

    @Override
    public Optional<String> base() {
        return Optional.of(of);
    }

    @Override
    public List<BigDecimal> numbers(LaunchScope scope) throws UnlaunchableException {
        return List.of(BigDecimal.valueOf(window(scope).offset()));
    }

    /** It may be empty, as the address of an array's end is. */
    LaunchScope.Window window(LaunchScope scope) throws UnlaunchableException {
        long whole = scope.window(of).bytes();
        int width = scope.argument(of).type().bytes();
        long bytes = offset.wholeForLaunch(scope.bindings(), 0, whole / width) * width;
        if (bytes % type.bytes() != 0) {
            throw offset.unlaunchable("is " + bytes + " bytes into " + of + ", where no " + type + " can start");
        }
        return new LaunchScope.Window(bytes, whole - bytes);
    }
}
