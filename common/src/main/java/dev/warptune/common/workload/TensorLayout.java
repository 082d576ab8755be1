package dev.warptune.common.workload;

import dev.warptune.common.Internal;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;

/**
 * The numbers of one variant's tensor map. Each list counts elements, and has the outermost dimension first.
 *
 * @param strides of every dimension but the innermost
 * @param swizzleBytes 0 for none
 * @param promotionBytes the size of the fetches that fill L2; 0 for the default
 */
@Internal
public record TensorLayout(
        List<Long> shape, List<Long> strides, List<Long> box, long swizzleBytes, long promotionBytes) {
    static int numbers(int rank) {
        return 3 * rank + 1;
    }

    /** @param numbers as {@link #numbers()} gave them */
    public static TensorLayout of(List<BigDecimal> numbers) {
        List<Long> all = numbers.stream().map(BigDecimal::longValueExact).toList();
        int rank = all.size() / 3;
        return new TensorLayout(
                all.subList(0, rank),
                all.subList(rank, 2 * rank - 1),
                all.subList(2 * rank - 1, 3 * rank - 1),
                all.get(3 * rank - 1),
                all.get(3 * rank));
    }

    public List<BigDecimal> numbers() {
        return Stream.of(shape, strides, box, List.of(swizzleBytes, promotionBytes))
                .flatMap(List::stream)
                .map(BigDecimal::valueOf)
                .toList();
    }
}
