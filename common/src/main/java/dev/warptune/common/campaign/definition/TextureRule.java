package dev.warptune.common.campaign.definition;

import dev.warptune.common.campaign.UnlaunchableException;
import dev.warptune.common.campaign.document.Numbers;
import dev.warptune.common.expression.Bindings;
import dev.warptune.common.expression.Datum;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.ElementType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/**
 * @param flat the texture without its shape
 * @param shape empty for a texture of linear memory
 */
public record TextureRule(Argument.Texture flat, List<Formula> shape) implements Signature.Rule {
    @Override
    public String name() {
        return flat.name();
    }

    @Override
    public ElementType type() {
        return flat.type();
    }

    @Override
    public Optional<String> base() {
        return Optional.of(flat.of());
    }

    @Override
    public Argument evaluate(Bindings sizes) {
        return new Argument.Texture(
                name(),
                type(),
                flat.of(),
                flat.lanes(),
                shape.stream().map(extent -> extent(extent, sizes)).toList(),
                flat.edge(),
                flat.interpolates(),
                flat.normalized(),
                flat.readsFloats());
    }

    @Override
    public List<BigDecimal> numbers(LaunchScope scope) throws UnlaunchableException {
        List<Long> extents = ((Argument.Texture) scope.argument(name())).shape();
        long texels = extents.isEmpty() ? 1 : scope.window(flat.of()).bytes() / type().bytes() / flat.lanes();
        if (extents.stream().mapToDouble(Long::doubleValue).reduce(1, (a, b) -> a * b) > texels) {
            throw shape.get(0)
                    .unlaunchable("is part of the shape " + extents + ", which reaches beyond the " + texels
                            + " texels of " + flat.of());
        }
        return List.of();
    }

    private static long extent(Formula formula, Bindings sizes) {
        Datum value = formula.evaluate(sizes);
        long texels = Numbers.whole(value).orElse(0);
        if (texels < 1) {
            throw formula.mistake("is " + value + ", but must be a whole number of at least 1");
        }
        return texels;
    }
}
