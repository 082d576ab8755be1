package dev.warptune.common.campaign.portable;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warptune.common.content.Hash;
import dev.warptune.common.workload.ElementType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an {@link Operation} leaves open, as it was at one tuned size. Its JSON is part of a tuned file.
 *
 * @param lengths of the arrays and constants, for those whose length no formula gives
 * @param fills of the scratch arrays that need one
 * @param fixedSizes the sizes that a compiler's option or the name of a file depends on, so that nothing made for this
 *     size serves another value of them
 */
public record AtSize(
        Map<String, Long> lengths, Map<String, Contents> fills, List<Constant> constants, List<String> fixedSizes) {

    /** Exactly one part is given: a value for every element, each element's index, or a .npy file. */
    @JsonInclude(JsonInclude.Include.NON_DEFAULT)
    public record Contents(
            Operation.@Nullable Term value,
            boolean index,
            @Nullable Hash file) {}

    /** @param contents null where the campaign has only test data for it, so that the caller must give it */
    public record Constant(
            String name,
            ElementType type,
            Operation.@Nullable Term length,
            @Nullable Contents contents) {}
}
