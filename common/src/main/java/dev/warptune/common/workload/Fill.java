package dev.warptune.common.workload;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.warptune.common.content.Hash;
import java.math.BigDecimal;

/** What an array holds before a kernel runs. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Fill.Zeros.class, name = "zeros"),
    @JsonSubTypes.Type(value = Fill.Index.class, name = "index"),
    @JsonSubTypes.Type(value = Fill.Random.class, name = "random"),
    @JsonSubTypes.Type(value = Fill.File.class, name = "file")
})
public sealed interface Fill {
    record Zeros() implements Fill {}

    /** Element i is i, converted as C would. */
    record Index() implements Fill {}

    /**
     * Uniform and the same on every worker. Both bounds are included and lie within the type's range.
     *
     * @param unique only for integer types, whose range is then at least as long as the array
     */
    record Random(long seed, BigDecimal min, BigDecimal max, boolean sorted, boolean unique) implements Fill {}

    /** A .npy file whose type and element count are the array's. */
    record File(Hash npy) implements Fill {}
}
