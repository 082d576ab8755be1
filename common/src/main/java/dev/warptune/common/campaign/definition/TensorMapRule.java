package dev.warptune.common.campaign.definition;

import dev.warptune.common.campaign.UnlaunchableException;
import dev.warptune.common.campaign.document.Numbers;
import dev.warptune.common.expression.Bindings;
import dev.warptune.common.expression.Datum;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.ElementType;
import dev.warptune.common.workload.TensorLayout;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A tensor map, held to what cuda.h says that cuTensorMapEncodeTiled demands. Lists have the outermost dimension first.
 *
 * @param strides of every dimension but the innermost; empty for a dense array
 */
public record TensorMapRule(
        Argument.TensorMap map,
        List<Formula> shape,
        List<Formula> strides,
        List<Formula> box,
        Optional<Formula> swizzle,
        Optional<Formula> promotion)
        implements Signature.Rule {
    public static final int MAX_RANK = 5;

    private static final long MAX_EXTENT = 1L << 32;
    private static final long MAX_BOX = 256;
    private static final int ALIGNMENT = 16;

    @Override
    public String name() {
        return map.name();
    }

    @Override
    public ElementType type() {
        return map.type();
    }

    @Override
    public Argument evaluate(Bindings sizes) {
        return map;
    }

    @Override
    public Stream<Formula> formulas() {
        return Stream.of(shape.stream(), strides.stream(), box.stream(), swizzle.stream(), promotion.stream())
                .flatMap(Function.identity());
    }

    @Override
    public Optional<String> base() {
        return Optional.of(map.of());
    }

    @Override
    public List<BigDecimal> numbers(LaunchScope scope) throws UnlaunchableException {
        Bindings bindings = scope.bindings();
        List<Long> extents = wholes(shape, bindings, MAX_EXTENT);
        LaunchScope.Window window = scope.window(map.of());
        List<Long> steps = strides.isEmpty()
                ? denseStrides(extents)
                : wholes(strides, bindings, ArrayRule.MAX_BYTES / type().bytes() - 1);
        requireWithin(window, extents, steps);
        for (int i = 0; i < steps.size(); i++) {
            requireAligned(strides.isEmpty() ? shape.get(i + 1) : strides.get(i), "makes a stride of", steps.get(i));
        }
        TensorLayout layout = new TensorLayout(
                extents,
                steps,
                wholes(box, bindings, MAX_BOX),
                oneOf(swizzle, bindings, List.of(0L, 32L, 64L, 128L)),
                oneOf(promotion, bindings, List.of(0L, 64L, 128L, 256L)));
        Formula innermost = box.get(box.size() - 1);
        long row = layout.box().get(box.size() - 1);
        requireAligned(innermost, "makes the box's innermost dimension", row);
        if (layout.swizzleBytes() > 0 && row * type().bytes() > layout.swizzleBytes()) {
            throw innermost.unlaunchable("makes the box's innermost dimension " + row * type().bytes()
                    + " bytes, but the driver allows no more than the swizzle's " + layout.swizzleBytes());
        }
        return layout.numbers();
    }

    /** The strides must be aligned. Those of a dense array are if its innermost extent is. */
    Stream<Formula> aligned() {
        return strides.isEmpty() ? shape.stream().skip(Math.max(1, shape.size() - 1)) : strides.stream();
    }

    /** The elements in the unit of alignment. */
    int multiple() {
        return ALIGNMENT / type().bytes();
    }

    private void requireWithin(LaunchScope.Window window, List<Long> extents, List<Long> steps)
            throws UnlaunchableException {
        double reached = extents.get(steps.size());
        for (int i = 0; i < steps.size(); i++) {
            reached += (extents.get(i) - 1.0) * steps.get(i);
        }
        long held = window.bytes() / type().bytes();
        if (reached > held) {
            throw shape.get(0)
                    .unlaunchable("is part of the shape " + extents + ", which reaches beyond the " + held
                            + " elements of " + map.of());
        } else if (window.offset() % ALIGNMENT != 0) {
            throw new UnlaunchableException(
                    name() + ": " + map.of() + " starts " + window.offset()
                            + " bytes into its array, but the driver needs a multiple of " + ALIGNMENT,
                    shape.get(0).place());
        }
    }

    private void requireAligned(Formula formula, String what, long elements) throws UnlaunchableException {
        long bytes = elements * type().bytes();
        if (bytes % ALIGNMENT != 0) {
            throw formula.unlaunchable(what + " " + bytes + " bytes, but the driver needs a multiple of " + ALIGNMENT);
        }
    }

    private static List<Long> denseStrides(List<Long> extents) {
        List<Long> steps = new ArrayList<>();
        double step = 1;
        for (int i = extents.size() - 1; i > 0; i--) {
            step *= extents.get(i);
            steps.add(0, (long) step);
        }
        return steps;
    }

    private static List<Long> wholes(List<Formula> formulas, Bindings bindings, long most)
            throws UnlaunchableException {
        List<Long> values = new ArrayList<>();
        for (Formula formula : formulas) {
            values.add(formula.wholeForLaunch(bindings, 1, most));
        }
        return values;
    }

    private static long oneOf(Optional<Formula> formula, Bindings bindings, List<Long> allowed)
            throws UnlaunchableException {
        if (formula.isEmpty()) {
            return 0;
        }
        Datum value = formula.get().evaluateForLaunch(bindings);
        long bytes = Numbers.whole(value).orElse(-1);
        if (!allowed.contains(bytes)) {
            throw formula.get().unlaunchable("is " + value + ", but must be one of " + allowed + ", in bytes");
        }
        return bytes;
    }
}
