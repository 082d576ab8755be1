package dev.warptune.common.workload;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.warptune.common.Internal;
import dev.warptune.common.content.Hash;
import java.math.BigDecimal;

/** What an array holds before a kernel runs. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Fill.Zeros.class, name = "zeros"),
    @JsonSubTypes.Type(value = Fill.Index.class, name = "index"),
    @JsonSubTypes.Type(value = Fill.Random.class, name = "random"),
    @JsonSubTypes.Type(value = Fill.Normal.class, name = "normal"),
    @JsonSubTypes.Type(value = Fill.File.class, name = "file")
})
public sealed interface Fill {
    /** Whether it is drawn from a seed, so that another seed gives fresh inputs. */
    default boolean seeded() {
        return this instanceof Random || this instanceof Normal;
    }

    record Zeros() implements Fill {}

    /** Element i is i, converted as C would. */
    record Index() implements Fill {}

    /**
     * Uniform and the same on every worker. Both bounds are included and lie within the type's range.
     *
     * @param unique only for integer types, whose range is then at least as long as the array
     */
    record Random(long seed, BigDecimal min, BigDecimal max, boolean sorted, boolean unique) implements Fill {}

    /** Only for floating-point types. A value beyond the type's range becomes its largest finite one. */
    @Internal
    record Normal(long seed, double mean, double deviation) implements Fill {}

    /** A .npy file whose type and element count are the array's. */
    record File(Hash npy) implements Fill {}
}
